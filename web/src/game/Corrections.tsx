import { useTranslation } from "react-i18next";
import { ifPrompt } from "../api/client";
import { isUndo, useQueue } from "../api/outbox";
import { readGame } from "../api/reads";
import type { Game } from "../api/types";
import { useCommand } from "../api/writes";
import { kindOf } from "../kinds";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { Panel } from "../ui/Page";
import { describeEvent } from "./describeEvent";
import { Rename } from "./Rename";
import { News, useUndoable } from "./undoing";

/** Each correction is a new event, which Undo takes back. */
export function Corrections({ game, onlyScores }: { game: Game; onlyScores?: boolean }) {
  const [{ t }, { Board, Corrections: OwnCorrections }] = [useTranslation(), kindOf(game)];
  return (
    <div className="columns">
      <div className="stack">
        {Board && <Board game={game} />}
        <News game={game} always />
        <TakeBack game={game} />
      </div>
      {!game.voided && (
        <div className="stack">
          {OwnCorrections && <OwnCorrections game={game} onlyScores={onlyScores} />}
          {!onlyScores && <Rename game={game} />}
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

/** While writes wait, it is the latest of those that an undo takes back. */
export function TakeBack({ game }: { game: Game }) {
  const { t } = useTranslation();
  const [command, { event, isCurrent }] = [useCommand(game, "undo"), useUndoable(game)];
  const [waiting] = useQueue(game.id).writes.slice(-1);
  if (!event && !waiting && !command.error) return null;
  const what = waiting?.words ?? (event ? describeEvent(event, game, t) : "");

  async function questionAbout() {
    const isResult = event && !waiting && game.finished && !game.voided;
    const before = isResult && (await ifPrompt(readGame(game.id, undefined, event.command - 1)));
    const warning = before && !before.finished ? t("correct.noResultLeft") : "";
    return `${t("correct.undoQuestion", { what })} ${warning}`.trim();
  }

  async function undo() {
    const isKnown = waiting ? !isUndo(waiting) : isCurrent;
    if (isKnown && (await confirmed(await questionAbout(), t("undo"))))
      command.write({ type: "undo" }, t("unsent.undo", { what }));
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

function Void({ game }: { game: Game }) {
  const { t } = useTranslation();
  const command = useCommand(game, "void");

  async function makeVoid() {
    if (await confirmed(t("correct.voidQuestion"), t("correct.void")))
      command.write({ type: "void" }, t("history.voided"));
  }

  return (
    <Form action={t("correct.void")} onSubmit={makeVoid} request={command} error={command.error}>
      <p className="muted">{t("correct.voidNote")}</p>
    </Form>
  );
}
