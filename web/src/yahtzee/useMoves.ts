import { useEffect } from "react";
import { ownSeats } from "../api/credentials";
import { useAccess } from "../api/reads";
import type { Box, Command, Yahtzee } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { useKeptFor } from "../app/kept";
import { useUndoable } from "../game/undoing";

/** The computer's first roll is final, so a box waits this long before it lets the computer play. */
const SECOND_THOUGHTS_MS = 3_000;
const ROUNDS = 13;

/** What this browser may do in a game, and the ways to do it. */
export function useMoves(game: Yahtzee, mayScore: boolean) {
  const { id, version, state } = game;
  const [keyed, chosen] = [useAccess(id).data?.seat, useKeptFor(ownSeats, id)];
  const seat = keyed ?? (chosen && chosen <= state.players.length ? chosen : undefined);
  // The key is random, and a salt is what stops the service from choosing a seed that suits it.
  const command = useCommand(game, (move, key) => {
    const salt = move.type === "roll" && !move.dice && { salt: key };
    return { ...move, ...salt, seat } as Command;
  });
  const [draft, hold, release] = useDraft<{ box?: Box; version: number }>(`box:${id}`, {
    version: 0,
  });
  const waiting = draft.version === version ? draft.box : undefined;
  const { event: last, isCurrent } = useUndoable(game, mayScore);

  const isOwn = (turn: unknown) => mayScore && (seat === undefined || turn === seat);
  const isComputers = state.turn !== null && state.computers.includes(state.turn);
  const mayMove = state.turn !== null && !isComputers && isOwn(state.turn);

  function score(box: Box) {
    const next = ((state.turn ?? 0) % state.players.length) + 1;
    if (state.computers.includes(next) && state.round < ROUNDS) return hold({ box, version });
    command.write({ type: "score", box });
  }

  async function sendBox() {
    if (!waiting) return;
    await command.write({ type: "score", box: waiting });
    release();
  }

  useEffect(() => {
    if (!waiting) return;
    const timer = setTimeout(sendBox, SECOND_THOUGHTS_MS);
    document.addEventListener("visibilitychange", sendBox);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", sendBox);
    };
  }, [waiting]);

  const mayUndoLast = Boolean(last) && !isComputers && isOwn(last?.data.seat ?? state.turn);
  function undo() {
    if (waiting) release();
    else if (isCurrent) command.write({ type: "undo" });
  }

  return {
    command,
    seat,
    isKeyed: Boolean(keyed),
    mayMove,
    isComputers,
    waiting,
    sendBox,
    score,
    undo,
    mayUndo: waiting ? !command.busy : mayUndoLast,
    isUndoKnown: isCurrent,
  };
}
