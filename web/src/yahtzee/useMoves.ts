import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { randomText } from "../api/client";
import { ownSeats } from "../api/credentials";
import { useQueue } from "../api/outbox";
import { useAccess } from "../api/reads";
import type { Box, Command, Yahtzee } from "../api/types";
import { tap, useCommand } from "../api/writes";
import { draftOf, useDraft } from "../app/drafts";
import { useValueForGame } from "../app/sharedValues";
import { describeEvent } from "../game/describeEvent";
import { useUndoable } from "../game/undoing";

/** The computer's first roll is final, so a box waits this long before it lets the computer play. */
const SECOND_THOUGHTS_MS = 3_000;
const ROUNDS = 13;

/** What this browser may do in a game, and the ways to do it. */
export function useMoves(game: Yahtzee, mayScore: boolean) {
  const { id, version, state } = game;
  const [access, picked] = [useAccess(id).data, useValueForGame(ownSeats, id)];
  // Until another is picked, a member's phone plays the member's own seat.
  const [keyed, chosen] = [
    access?.seat,
    picked ?? state.players.indexOf(access?.member?.name ?? "") + 1,
  ];
  const own = chosen && chosen <= state.players.length ? chosen : undefined;
  const seat = mayScore ? (keyed ?? own) : undefined;
  const [{ t }, command] = [useTranslation(), useCommand(game, "move", { needsAllSent: true })];
  const [{ box: waiting }, hold, release] = useDraft<{ box?: Box }>(`box:${id}`, {}, version);
  const { event: last, isCurrent } = useUndoable(game, mayScore);

  const isOwn = (turn: unknown) => mayScore && (seat === undefined || turn === seat);
  const isComputers = state.turn !== null && state.computers.includes(state.turn);
  const mayMove = state.turn !== null && !isComputers && isOwn(state.turn);

  // Real dice may be thrown again before the service has heard of the last throw.
  const queue = useQueue(id);
  const mayThrowAgain =
    !queue.hold &&
    queue.writes.length > 0 &&
    queue.writes.every((it) => "dice" in (it.command ?? {}));

  function send(move: Command, words: string) {
    if ("dice" in move && mayThrowAgain)
      return tap(game, { ...move, seat } as Command, words, true);
    // A salt is what stops the service from choosing a seed that suits it.
    const salt = move.type === "roll" && !move.dice && { salt: randomText() };
    command.write({ ...move, ...salt, seat } as Command, words);
  }

  const fill = (box: Box) =>
    send(
      { type: "score", box },
      t("dice.scoreAs", { points: state.outcomes[box], box: t(`dice.box.${box}`) }),
    );

  function score(box: Box) {
    if (command.busy) return;
    const next = ((state.turn ?? 0) % state.players.length) + 1;
    if (state.computers.includes(next) && state.round < ROUNDS) return hold({ box });
    fill(box);
  }

  // Leaving the page, in any way, sends the box at once.
  useEffect(() => {
    if (!waiting) return;
    const sendBox = () => {
      if (draftOf<{ changes: { box?: Box } }>(`box:${id}`).get()?.changes.box !== waiting) return;
      release();
      fill(waiting);
    };
    const timer = setTimeout(sendBox, SECOND_THOUGHTS_MS);
    document.addEventListener("visibilitychange", sendBox);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", sendBox);
      sendBox();
    };
  }, [waiting]);

  const mayUndoLast = Boolean(last) && !isComputers && isOwn(last?.data.seat ?? seat);
  function undo() {
    if (waiting) release();
    else if (isCurrent && last)
      send({ type: "undo" }, t("unsent.undo", { what: describeEvent(last, game, t) }));
  }

  return {
    command,
    seat,
    isKeyed: Boolean(keyed),
    mayMove,
    mayThrowAgain,
    isComputers,
    waiting,
    send,
    score,
    undo,
    mayUndo: Boolean(waiting) || mayUndoLast,
    isUndoKnown: isCurrent,
  };
}
