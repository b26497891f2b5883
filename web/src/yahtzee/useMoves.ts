import { useEffect } from "react";
import { randomText } from "../api/client";
import { ownSeats } from "../api/credentials";
import { useAccess } from "../api/reads";
import type { Box, Command, Yahtzee } from "../api/types";
import { useCommand } from "../api/writes";
import { draftOf, useDraft } from "../app/drafts";
import { useValueForGame } from "../app/sharedValues";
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
  const seat = keyed ?? (chosen && chosen <= state.players.length ? chosen : undefined);
  const command = useCommand(game, "move");
  const [draft, hold, release] = useDraft<{ box?: Box; version: number }>(`box:${id}`, {
    version: 0,
  });
  const waiting = draft.version === version ? draft.box : undefined;
  const { event: last, isCurrent } = useUndoable(game, mayScore);

  const isOwn = (turn: unknown) => mayScore && (seat === undefined || turn === seat);
  const isComputers = state.turn !== null && state.computers.includes(state.turn);
  const mayMove = state.turn !== null && !isComputers && isOwn(state.turn);

  function send(move: Command) {
    // A salt is what stops the service from choosing a seed that suits it.
    const salt = move.type === "roll" && !move.dice && { salt: randomText() };
    command.write({ ...move, ...salt, seat } as Command);
  }

  function score(box: Box) {
    if (command.busy) return;
    const next = ((state.turn ?? 0) % state.players.length) + 1;
    if (state.computers.includes(next) && state.round < ROUNDS) return hold({ box, version });
    send({ type: "score", box });
  }

  // Leaving the page, in any way, sends the box at once.
  useEffect(() => {
    if (!waiting) return;
    const sendBox = () => {
      if (draftOf<typeof draft>(`box:${id}`).get()?.box !== waiting) return;
      release();
      send({ type: "score", box: waiting });
    };
    const timer = setTimeout(sendBox, SECOND_THOUGHTS_MS);
    document.addEventListener("visibilitychange", sendBox);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", sendBox);
      sendBox();
    };
  }, [waiting]);

  const mayUndoLast = Boolean(last) && !isComputers && isOwn(last?.data.seat ?? state.turn);
  function undo() {
    if (waiting) release();
    else if (isCurrent) send({ type: "undo" });
  }

  return {
    command,
    seat,
    isKeyed: Boolean(keyed),
    mayMove,
    isComputers,
    waiting,
    send,
    score,
    undo,
    mayUndo: Boolean(waiting) || mayUndoLast,
    isUndoKnown: isCurrent,
  };
}
