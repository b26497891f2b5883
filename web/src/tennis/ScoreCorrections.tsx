import { useTranslation } from "react-i18next";
import { isRefusal } from "../api/client";
import { readGame } from "../api/reads";
import type { Command, Match } from "../api/types";
import { sendCommand, useCommand, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { reopening } from "../game/undoing";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { NO_RESULT, ResultFields, resultIn } from "./ResultFields";
import { pointsIn } from "./wording";

export function ScoreCorrections({ match }: { match: Match }) {
  return (
    <>
      {!match.finished && <RightScore match={match} />}
      <RightResult match={match} />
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
  const command = useCommand(match, "score", forget);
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
  const { id } = match;
  const [draft, change, forget] = useDraft(`result:${id}`, NO_RESULT);
  const command = useWrite(
    `result:${id}`,
    async (result: Command, key, version = 0) => {
      const { finished } = await readGame(id, undefined, version);
      const before = finished ? await reopening(id, version) : [];
      return sendCommand(id, [...before, result], key, version);
    },
    forget,
    match.version,
  );
  const errors = errorsByField(command.error, ["score"]);
  const isContradicted =
    isRefusal(command.error) && command.error.code === "result_contradicts_play";

  async function record() {
    const question = t("correct.resultQuestion", {
      score: draft.result,
      name: match.state.players[0],
    });
    if (!(await confirmed(question, t("season.save")))) return;
    command.write(resultIn(draft));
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
        {match.finished && isContradicted && <p role="status">{t("correct.undoFirst")}</p>}
      </Form>
    </Panel>
  );
}
