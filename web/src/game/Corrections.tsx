import { useTranslation } from "react-i18next";
import { ifPrompt } from "../api/client";
import { readGame, useStanding } from "../api/reads";
import type { Game } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { AmendDetails } from "../app/lazily";
import { NameField, useIdentify } from "../players/NameField";
import { MatchView } from "../tennis/Scoreboard";
import { ScoreCorrections } from "../tennis/ScoreCorrections";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Select } from "../ui/fields";
import { Panel } from "../ui/Page";
import { useCorrection } from "./correcting";
import { describeEvent } from "./describeEvent";
import { playersOf } from "./titles";
import { News, useUndoable } from "./undoing";

/** Each correction is a new event, which Undo takes back. */
export function Corrections({ game, onlyScores }: { game: Game; onlyScores?: boolean }) {
  const { t } = useTranslation();
  const names = [...new Set(useStanding(game)?.players.map(({ name }) => name) ?? playersOf(game))];
  return (
    <div className="columns">
      <div className="stack">
        {game.kind === "tennis" && <MatchView state={game.state} />}
        <News game={game} always />
        <TakeBack game={game} />
      </div>
      {!game.voided && (
        <div className="stack">
          {game.kind === "tennis" && <ScoreCorrections match={game} onlyScores={onlyScores} />}
          {(game.kind === "poker" || game.kind === "ledger") && <AmendDetails game={game} />}
          {!onlyScores && names.length > 0 && <Rename {...{ game, names }} />}
          {!onlyScores && (
            <Panel title={t("correct.voidTitle")}>
              <Void game={game} />
            </Panel>
          )}
        </div>
      )}
    </div>
  );
}

export function TakeBack({ game }: { game: Game }) {
  const { t } = useTranslation();
  const [command, { event, isCurrent }] = [useCommand(game, "undo"), useUndoable(game)];
  if (!event && !command.error) return null;
  const what = event ? describeEvent(event, game, t) : "";

  async function questionAbout() {
    const isResult = event?.type === "ResultRecorded";
    const before = isResult && (await ifPrompt(readGame(game.id, undefined, event.version - 1)));
    const warning = before && !before.finished ? t("correct.noResultLeft") : "";
    return `${t("correct.undoQuestion", { what })} ${warning}`.trim();
  }

  async function undo() {
    if (isCurrent && (await confirmed(await questionAbout(), t("undo"))))
      command.write({ type: "undo" });
  }

  return (
    <Form
      action={t(game.voided ? "correct.restore" : "undo")}
      onSubmit={undo}
      request={command}
      error={command.error}
    />
  );
}

function Rename({ game, names }: { game: Game; names: string[] }) {
  const { t } = useTranslation();
  const identify = useIdentify();
  const [draft, change, forget] = useDraft(`rename:${game.id}`, { from: "", to: "" });
  const command = useCorrection(game, "rename", forget);
  const from = names.includes(draft.from) || command.error ? draft.from : (names[0] ?? "");
  const errors = errorsByField(command.error, ["to"]);

  async function rename() {
    const question = t("correct.renameQuestion", { old: from, name: draft.to.trim() });
    change({ from });
    if (!(await confirmed(question, t("correct.rename")))) return;
    command.write({ type: "rename", from, to: identify(draft.to) });
  }

  return (
    <Panel title={t("correct.renameTitle")}>
      <Form
        action={t("correct.rename")}
        onSubmit={rename}
        request={command}
        entered={draft}
        error={errors.form}
      >
        <Select
          label={t("correct.wrongName")}
          value={from}
          options={names.map((name) => [name, name])}
          onChange={(name) => change({ from: name })}
        />
        <NameField
          label={t("correct.rightName")}
          required
          value={draft.to}
          onChange={(to) => change({ to })}
          error={errors.to}
        />
      </Form>
    </Panel>
  );
}

function Void({ game }: { game: Game }) {
  const { t } = useTranslation();
  const command = useCommand(game, "void");

  async function makeVoid() {
    if (await confirmed(t("correct.voidQuestion"), t("correct.void")))
      command.write({ type: "void" });
  }

  return (
    <Form action={t("correct.void")} onSubmit={makeVoid} request={command} error={command.error}>
      <p className="muted">{t("correct.voidNote")}</p>
    </Form>
  );
}
