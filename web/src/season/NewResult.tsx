import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "wouter";
import type { Match } from "../api/types";
import { openGame, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { GameCard } from "../home/GameCard";
import { FormatField } from "../tennis/FormatField";
import {
  CompetitionFields,
  MATCH_FIELDS,
  NO_MATCH,
  SideFields,
  sideNames,
  useMatchOpening,
} from "../tennis/MatchFields";
import { NO_RESULT, ResultFields, resultIn } from "../tennis/ResultFields";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";
import { competitionPath } from "./competitions";

/** Results come several at a time, so the form stays, with all but the players and the score. */
export function NewResult() {
  const { t } = useTranslation();
  const competition = useSearchParams()[0].get("competition") ?? "";
  const [draft, change] = useDraft(`result:new:${competition}`, {
    ...NO_MATCH,
    ...NO_RESULT,
    competition,
    date: "",
  });
  const [opening, match] = [useWrite("result", openGame), useMatchOpening(draft)];
  const [saved, setSaved] = useState<Match>();
  const errors = blame(opening.error, [...MATCH_FIELDS, "score", "date"]);

  async function save() {
    const game = await opening.write({
      ...match,
      date: draft.date || null,
      commands: [resultIn(draft)],
    });
    if (!game) return;
    setSaved(game as Match);
    change({ names: {}, ...NO_RESULT, competition: match.competition ?? "" });
    scrollTo(0, 0);
  }

  return (
    <>
      <div className="stack" role="status">
        {saved && (
          <>
            <p>
              <strong>{t("season.saved")}</strong>{" "}
              {saved.state.competition && (
                <Link href={competitionPath(saved.state.competition)}>
                  {t("season.toTables", { name: saved.state.competition })}
                </Link>
              )}
            </p>
            <ul className="game-cards">
              <GameCard game={saved} />
            </ul>
          </>
        )}
      </div>
      <Form
        action={t("season.save")}
        onSubmit={save}
        request={opening}
        entered={draft}
        error={errors.form}
        enterMovesOn
      >
        <SideFields draft={draft} change={change} errors={errors} required />
        <ResultFields names={sideNames(draft, t)} draft={draft} change={change} errors={errors} />
        <FormatField
          value={draft.format}
          onChange={(format) => change({ format })}
          error={errors.format}
        />
        <CompetitionFields draft={draft} change={change} errors={errors} />
        <TextField
          label={t("season.date")}
          type="date"
          value={draft.date}
          onChange={(date) => change({ date })}
          error={errors.date}
        />
      </Form>
    </>
  );
}
