import { useTranslation } from "react-i18next";
import type { Match, Schemas } from "../api/types";
import { useDraft } from "../app/drafts";
import { useCorrection } from "../game/correcting";
import { confirmed } from "../ui/Confirmation";
import { DateField } from "../ui/DateField";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { Select, TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { FormatField, formatNamed } from "./FormatField";
import { CompetitionFields, NO_MATCH } from "./MatchFields";
import { after, isOver, serverAt } from "./provisional";
import { NO_RESULT, ResultFields, resultIn } from "./ResultFields";
import { MatchView } from "./Scoreboard";
import { useProvisional } from "./usePad";
import { partnerName, pointsIn } from "./wording";

type Props = { match: Match; state: Schemas["MatchView"] };

/** A score as the page writes it. The service reads more ways of writing one. */
const PLAIN_SCORE = /^(\d+-\d+(\(\d+\))?( +|$))+$/;

export function ProvisionalBoard({ match }: { match: Match }) {
  const { shown, caveat } = useProvisional(match);
  return <MatchView state={shown} caveat={caveat} />;
}

/** A correction builds on the writes that wait, so its form starts from the score that they give. */
export function ScoreCorrections({ match, onlyScores }: { match: Match; onlyScores?: boolean }) {
  const { state, shown } = useProvisional(match);
  const props = { match, state: state ?? shown };
  return (
    <>
      {!isOver(props.state) && <RightScore {...props} isKnown={Boolean(state)} />}
      <RightResult {...props} hasFormat={!onlyScores} />
      {!onlyScores && <RightDetails match={match} />}
    </>
  );
}

function RightScore({ match, state, isKnown }: Props & { isKnown: boolean }) {
  const { t } = useTranslation();
  const shown = state.points.join("-");
  // The points of a match tiebreak in play have their own field.
  const now = { score: state.score.replace(new RegExp(` ?\\[${shown}]$`), ""), points: shown };
  const basis = [now, state.server, state.serving_player];
  const [draft, change, forget] = useDraft(`score:${match.id}`, { ...now, serves: "" }, basis);
  const command = useCorrection(match, "score", forget, !isKnown);
  const errors = errorsByField(command.error, ["score", "points"]);
  const correction = {
    type: "correct",
    score: draft.score.trim() || now.score,
    points: pointsIn(draft.points),
  } as const;
  const due = serverAt(state, correction) ?? { server: state.server, player: state.serving_player };
  const serves = draft.serves || `${due.server}.${due.player}`;

  async function correct() {
    const [server = 1, player] = serves.split(".").map(Number);
    // A tiebreak has no deuce, and would take it for forty points each.
    if (!/\d/.test(draft.points) && after(state, correction)?.tiebreak)
      return command.refuse(refusalOf("tiebreak_in_numbers", ["points"]));
    const score = `${correction.score}, ${correction.points.join("-")}`;
    const question = t("correct.scoreQuestion", {
      score,
      name: partnerName(state, server, player),
    });
    const isUnlikely = isKnown && PLAIN_SCORE.test(correction.score) && !after(state, correction);
    const doubt = isUnlikely ? t("correct.unlikelyScore") : "";
    if (!(await confirmed(`${doubt} ${question}`.trim(), t("correct.score")))) return;
    command.write({ ...correction, server, player }, t("tennis.scoreCorrected", { score }));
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
            onChange={(score) => change({ score, serves: "" })}
            error={errors.score}
          />
          <TextField
            label={t("tennis.new.points")}
            value={draft.points}
            onChange={(points) => change({ points, serves: "" })}
            error={errors.points}
          />
        </div>
        <Select
          label={t("correct.server")}
          value={serves}
          options={state.sides.flatMap((side, at) =>
            side.map(({ name }, partner) => [`${at + 1}.${partner + 1}`, name] as const),
          )}
          onChange={(chosen) => change({ serves: chosen })}
        />
      </Form>
    </Panel>
  );
}

function RightResult({ match, state, hasFormat }: Props & { hasFormat: boolean }) {
  const { t } = useTranslation();
  const blank = { ...NO_RESULT, format: formatNamed(state.format) };
  const basis = [state.format, isOver(state) && state.score];
  const [draft, change, forget] = useDraft(`result:${match.id}`, blank, basis);
  const command = useCorrection(match, "result", forget);
  const errors = errorsByField(command.error, ["score"]);

  async function record() {
    // A walkover is open exactly until play begins.
    const hasBegun = !isOver(state) && !after(state, { type: "walkover", side: 1 });
    const result = resultIn(draft, hasBegun);
    const score = result.score || state.score;
    const question = t("correct.resultQuestion", { score, name: state.players[0] });
    if (!(await confirmed(question, t("season.save")))) return;
    command.write({ ...result, format: draft.format }, t("tennis.resultRecorded", { score }));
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
        {hasFormat && (
          <FormatField
            key={state.format}
            value={draft.format}
            onChange={(format) => change({ format })}
          />
        )}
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
  const [draft, change, forget] = useDraft(`details:${match.id}`, shown, shown);
  const command = useCorrection(match, "details", forget);
  const errors = errorsByField(command.error, ["competition", "group", "round"]);

  function amend() {
    const changed = DETAILS.filter((name) => draft[name] !== shown[name]);
    const details = Object.fromEntries(changed.map((name) => [name, draft[name].trim() || null]));
    command.write({ type: "amend", ...details }, t("history.amended"));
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
        <DateField
          label={t("correct.date")}
          isOver={match.finished}
          stored={shown.date}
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
