import { useTranslation } from "react-i18next";
import type { Match } from "../api/types";
import { useDraft } from "../app/drafts";
import { useCorrection } from "../game/correcting";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { FormatField, formatNamed } from "./FormatField";
import { CompetitionFields, NO_MATCH } from "./MatchFields";
import { NO_RESULT, ResultFields, resultIn } from "./ResultFields";
import { pointsIn } from "./wording";

export function ScoreCorrections({ match, onlyScores }: { match: Match; onlyScores?: boolean }) {
  return (
    <>
      {!match.finished && <RightScore match={match} />}
      <RightResult match={match} />
      {!onlyScores && <RightDetails match={match} />}
    </>
  );
}

function RightScore({ match }: { match: Match }) {
  const { t } = useTranslation();
  const shown = match.state.points.join("-");
  const [draft, change, forget] = useDraft(`score:${match.id}`, {
    // The points of a match tiebreak in play have their own field.
    score: match.state.score.replace(new RegExp(` ?\\[${shown}]$`), ""),
    points: shown,
  });
  const command = useCorrection(match, "score", forget);
  const errors = errorsByField(command.error, ["score", "points"]);

  async function correct() {
    const [{ score }, points] = [draft, pointsIn(draft.points)];
    const question = t("correct.scoreQuestion", { score: `${score}, ${points.join("-")}` });
    if (!(await confirmed(question, t("correct.score")))) return;
    command.write({ type: "correct", score, points });
  }

  return (
    <Panel title={t("correct.scoreTitle")}>
      <Form
        action={t("correct.score")}
        onSubmit={correct}
        request={command}
        entered={draft}
        error={errors.form}
      >
        <div className="pair">
          <TextField
            label={t("correct.sets")}
            value={draft.score}
            onChange={(score) => change({ score })}
            error={errors.score}
          />
          <TextField
            label={t("tennis.new.points")}
            value={draft.points}
            onChange={(points) => change({ points })}
            error={errors.points}
          />
        </div>
      </Form>
    </Panel>
  );
}

function RightResult({ match }: { match: Match }) {
  const { t } = useTranslation();
  const { id, state } = match;
  const [draft, change, forget] = useDraft(`result:${id}:${state.format}`, {
    ...NO_RESULT,
    format: formatNamed(state.format),
  });
  const command = useCorrection(match, "result", forget);
  const errors = errorsByField(command.error, ["score"]);

  async function record() {
    const question = t("correct.resultQuestion", {
      score: draft.result,
      name: match.state.players[0],
    });
    if (!(await confirmed(question, t("season.save")))) return;
    command.write({ ...resultIn(draft), format: draft.format });
  }

  return (
    <Panel title={t(match.finished ? "correct.resultTitle" : "correct.endTitle")}>
      <Form
        action={t("season.save")}
        onSubmit={record}
        request={command}
        entered={draft}
        error={errors.form}
      >
        <ResultFields names={match.state.players} draft={draft} change={change} errors={errors} />
        <FormatField
          key={state.format}
          value={draft.format}
          onChange={(format) => change({ format })}
        />
      </Form>
    </Panel>
  );
}

const DETAILS = ["date", "competition", "group", "round", "title", "format"] as const;

function RightDetails({ match }: { match: Match }) {
  const { t } = useTranslation();
  const stored = Object.fromEntries(DETAILS.map((name) => [name, match.state[name] ?? ""]));
  const shown = { ...stored, format: formatNamed(match.state.format) } as Record<
    (typeof DETAILS)[number],
    string
  >;
  const [draft, change, forget] = useDraft(`details:${match.id}:${Object.values(shown)}`, shown);
  const command = useCorrection(match, "details", forget);
  const errors = errorsByField(command.error, ["competition", "group", "round"]);

  function amend() {
    const changed = DETAILS.filter((name) => draft[name] !== shown[name]);
    const details = Object.fromEntries(changed.map((name) => [name, draft[name].trim() || null]));
    command.write({ type: "amend", ...details });
  }

  return (
    <details className="panel">
      <summary>{t("correct.detailsTitle")}</summary>
      <Form
        action={t("correct.details")}
        onSubmit={amend}
        request={command}
        entered={draft}
        error={errors.form}
      >
        <TextField
          label={t("correct.date")}
          type="date"
          value={draft.date}
          onChange={(date) => change({ date })}
        />
        <CompetitionFields draft={{ ...NO_MATCH, ...draft }} change={change} errors={errors} />
        <TextField
          label={t("correct.matchTitle")}
          value={draft.title}
          onChange={(title) => change({ title })}
        />
        <FormatField
          key={shown.format}
          value={draft.format}
          onChange={(format) => change({ format })}
        />
      </Form>
    </details>
  );
}
