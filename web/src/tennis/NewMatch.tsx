import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useOpening } from "../api/writes";
import { useDraft } from "../app/drafts";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Segments, TextField } from "../ui/fields";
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
import { pointsIn, SIDES } from "./wording";

type Partners = [number, number];

const EMPTY = {
  ...NO_MATCH,
  server: 1,
  serving_first: [1, 1] as Partners,
  deuce_court: [1, 1] as Partners,
  title: "",
  score: "",
  points: "",
};

export function NewMatch() {
  const { t } = useTranslation();
  const [draft, change, forget] = useDraft("match", EMPTY);
  const [opening, match] = [useOpening("match", "/score", forget), useMatchOpening(draft)];
  const errors = errorsByField(opening.error, [
    ...MATCH_FIELDS,
    "title",
    "start.score",
    "start.points",
  ]);
  const { server, serving_first, deuce_court, title, score, points } = draft;
  const [wasFilled] = useState(Boolean(title || score || points || draft.competition));

  async function start() {
    const sides = await match();
    if (!sides) return;
    opening.write({
      ...sides,
      ...(draft.perSide === 2 && { serving_first, deuce_court }),
      first_server: server,
      title: title.trim() || null,
      start: score.trim() || points.trim() ? { score, points: pointsIn(points) } : null,
    });
  }

  const partners = (role: "serving_first" | "deuce_court") =>
    SIDES.map((side) => (
      <Segments
        key={side}
        label={t(`tennis.new.${role}`, { name: sideNames(draft, t)[side - 1] })}
        value={draft[role][side - 1] ?? 1}
        options={sidesOf(draft, t)[side - 1]?.map(({ name }, at) => [at + 1, name]) ?? []}
        onChange={(partner) =>
          change({ [role]: side === 1 ? [partner, draft[role][1]] : [draft[role][0], partner] })
        }
      />
    ));

  return (
    <Form
      action={t("begin")}
      onSubmit={start}
      request={opening}
      entered={draft}
      error={errors.form}
    >
      <SideFields draft={draft} change={change} errors={errors} />
      <FormatField
        value={draft.format}
        onChange={(format) => change({ format })}
        error={errors.format}
      />
      <Segments
        label={t("tennis.new.firstServer")}
        value={server}
        options={sideNames(draft, t).map((name, at) => [at + 1, name])}
        onChange={(side) => change({ server: side })}
      />
      {draft.perSide === 2 && (
        <details>
          <summary>{t("tennis.new.order")}</summary>
          <div className="stack">
            {partners("serving_first")}
            {partners("deuce_court")}
          </div>
        </details>
      )}
      <details open={wasFilled}>
        <summary>{t("tennis.new.more")}</summary>
        <div className="stack">
          <TextField
            label={t("tennis.new.title")}
            value={title}
            onChange={(text) => change({ title: text })}
            error={errors.title}
          />
          <CompetitionFields draft={draft} change={change} errors={errors} />
          <div className="pair">
            <TextField
              label={t("tennis.new.score")}
              placeholder="6-4 3-2"
              value={score}
              onChange={(text) => change({ score: text })}
              error={errors["start.score"]}
            />
            <TextField
              label={t("tennis.new.points")}
              placeholder="30-15"
              value={points}
              onChange={(text) => change({ points: text })}
              error={errors["start.points"]}
            />
          </div>
        </div>
      </details>
    </Form>
  );
}
