import i18next from "i18next";
import { useEffect, useState } from "react";
import { cache } from "../api/cache";
import { cutOff } from "../api/client";
import { queueOf, useQueue } from "../api/outbox";
import type { Command, Match } from "../api/types";
import { tap } from "../api/writes";
import { useSharedValue, useValueForGame } from "../app/sharedValues";
import { useIsLate } from "../app/Unsent";
import { confirmed } from "../ui/Confirmation";
import { ahead, confirmedHistories, lookBack, startAt } from "./confirmedHistory";
import { after, isOver } from "./provisional";
import { describeCommand } from "./wording";

/** Starts the history at the latest that is known, unless writes that wait build on it. */
function catchUp(match: Match) {
  const { writes, hold } = queueOf(match.id);
  // From the cache and not from a component, which shows a reply a moment after it has come.
  const latest = cache.getQueryData<Match>(["game", match.id]) ?? match;
  if (!writes.length || hold?.why === "moved") startAt(latest);
}

/** The match as it has been scored on this device, with the writes that still wait. */
export function useProvisional(match: Match) {
  const { id, version } = match;
  const [queue, history] = [useQueue(id), useValueForGame(confirmedHistories, id)];
  const { writes, expected, hold } = queue;
  const [isWaiting, isLate, isCutOff] = [
    writes.length > 0,
    useIsLate(queue),
    useSharedValue(cutOff),
  ];

  useEffect(() => catchUp(match), [id, version, isWaiting, hold?.why]);

  const builds =
    history && (isWaiting ? history.match.version === expected : history.match.version >= version);
  const isHeld = hold?.why === "moved" || hold?.why === "refused";
  const { state, steps } =
    builds && !isHeld
      ? ahead(history, writes)
      : { state: isWaiting && !isHeld ? undefined : match.state, steps: [] };
  const isUnconfirmed = isWaiting && !isHeld && (isLate || isCutOff);
  const stored = isWaiting && builds && !isHeld ? history.match.state : match.state;
  const caveat = state ? "tennis.unsent.unconfirmed" : "tennis.unsent.unknown";
  return {
    /** Unset while it cannot be worked out. */
    state,
    shown: isUnconfirmed ? (state ?? stored) : stored,
    caveat: isUnconfirmed ? i18next.t(caveat) : undefined,
    steps,
    isHeld,
    isWhole: Boolean(builds && history.isWhole),
    history: isWaiting || isCutOff ? undefined : history,
  };
}

/** The match as the umpire has scored it, and what they may do next. */
export function usePad(match: Match) {
  const { state, shown, caveat, steps, isHeld, isWhole, history } = useProvisional(match);
  const [takenBack, setTakenBack] = useState<string>();

  useEffect(() => {
    if (history && !history.steps.length && !history.isWhole)
      lookBack(history.match).catch(() => {});
  }, [history]);

  // An undo that is held has taken nothing back.
  useEffect(() => void (isHeld && setTakenBack(undefined)), [isHeld]);

  function may(command: Command): boolean {
    if (match.voided) return false;
    if (command.type === "undo") return isHeld || steps.length > 0 || !isWhole;
    return !state?.order || after(state, command) !== null;
  }

  function enter(command: Command, undone?: string) {
    navigator.vibrate?.(12);
    setTakenBack(undone);
    catchUp(match);
    const words = undone && i18next.t("unsent.undo", { what: undone });
    tap(match, command, words || describeCommand(command, state ?? shown, i18next.t));
  }

  /** One tap takes back a tap. What was typed into a form is not lost without a question. */
  function undo(command: Command) {
    const [step] = isHeld ? queueOf(match.id).writes.slice(-1) : steps.slice(-1);
    const isTyped = step
      ? "isCorrection" in step && step.isCorrection
      : isOver(shown) && !shown.last_winner;
    if (!isTyped) return enter(command, step?.words);
    const what = step?.words ?? shown.score;
    confirmed(i18next.t("correct.undoQuestion", { what }), i18next.t("undo")).then((yes) => {
      const isAsShown = cache.getQueryData<Match>(["game", match.id])?.version === match.version;
      if (yes && (isAsShown || cutOff.get())) enter(command, what);
    });
  }

  function send(command: Command) {
    if (may(command)) (command.type === "undo" ? undo : enter)(command);
  }

  return { state: shown, caveat, takenBack, may, send };
}
