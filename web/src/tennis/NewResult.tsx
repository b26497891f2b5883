import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "wouter";
import type { Match } from "../api/types";
import { opening as toOpen, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { GameCard } from "../home/GameCard";
import { competitionPath } from "../season/competitions";
import { confirmed } from "../ui/Confirmation";
import { DateField } from "../ui/DateField";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { isStored } from "./duplicates";
import { FormatField } from "./FormatField";
import {
  CompetitionFields,
  MATCH_FIELDS,
  NO_MATCH,
  SideFields,
  sideNames,
  sidesOf,
  useMatchOpening,
} from "./MatchFields";
import { NO_RESULT, ResultFields, resultIn } from "./ResultFields";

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
  const [matchOpening, [saved, setSaved]] = [useMatchOpening(draft), useState<Match>()];
  const opening = useWrite<Match>(`result:new:${competition}`, {
    onStored: ({ state }) =>
      change({ names: {}, ...NO_RESULT, competition: state.competition ?? "" }),
    onSeen(match) {
      setSaved(match);
      scrollTo(0, 0);
    },
  });
  const errors = errorsByField(opening.error, [...MATCH_FIELDS, "score", "date"]);

  async function save() {
    setSaved(undefined);
    const [match, { result: score, date }] = [await matchOpening(), draft];
    if (!match) return;
    const sides = sidesOf(draft, t).map((side) => side.map(({ name }) => name));
    const isRepeat = await isStored({ sides, score, date, competition: match.competition });
    if (isRepeat && !(await confirmed(t("season.sameResult"), t("season.saveAgain")))) return;
    const [[one, two], result] = [sideNames(draft, t), resultIn(draft)];
    const words = `${t("tennis.versus", { one, two })}: ${result.score}`;
    opening.write(toOpen({ ...match, date: date || null, commands: [result] }), words);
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
        <DateField
          label={t("season.date")}
          isOver
          value={draft.date}
          onChange={(date) => change({ date })}
          error={errors.date}
        />
      </Form>
    </>
  );
}
