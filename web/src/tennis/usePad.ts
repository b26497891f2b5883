import i18next from "i18next";
import { useEffect, useState } from "react";
import { cutOff } from "../api/client";
import type { Command, Match } from "../api/types";
import { useSharedValue, useValueForGame } from "../app/sharedValues";
import { ahead, confirmedHistories, lookBack } from "./confirmedHistory";
import { catchUp, tap, useOutbox } from "./outbox";
import { after } from "./provisional";
import { describeCommand } from "./wording";

/** A tap is usually confirmed within this, and the board then never shows an unconfirmed score. */
const CONFIRMED_WITHIN_MS = 300;

/** The match as the umpire has scored it, and what they may do next. */
export function usePad(match: Match) {
  const { id, version } = match;
  const [{ taps, expected, hold }, history] = [
    useOutbox(id),
    useValueForGame(confirmedHistories, id),
  ];
  const [takenBack, setTakenBack] = useState<string>();
  const [isSlow, setSlow] = useState(false);
  const [isWaiting, isCutOff] = [taps.length > 0, useSharedValue(cutOff)];

  useEffect(() => {
    if (!isWaiting) catchUp(id);
  }, [id, version, isWaiting]);

  useEffect(() => {
    if (!isWaiting) return;
    const timer = setTimeout(() => setSlow(true), CONFIRMED_WITHIN_MS);
    return () => {
      clearTimeout(timer);
      setSlow(false);
    };
  }, [isWaiting]);

  const lacksSteps =
    !isWaiting && !isCutOff && history && !history.steps.length && !history.isWhole;
  useEffect(() => {
    if (lacksSteps) lookBack(history.match).catch(() => {});
  }, [lacksSteps, history]);

  const builds =
    history && (isWaiting ? history.match.version === expected : history.match.version >= version);
  const isHeld = hold !== undefined && hold.why !== "denied";
  const { state, steps } =
    builds && !isHeld
      ? ahead(
          history,
          taps.map(({ command }) => command),
        )
      : { state: match.state, steps: [] };

  function may(command: Command): boolean {
    if (match.voided) return false;
    if (command.type === "undo") return isHeld || steps.length > 0 || !(builds && history.isWhole);
    return !state?.order || after(state, command) !== null;
  }

  function send(command: Command) {
    if (!may(command)) return;
    navigator.vibrate?.(12);
    const last = isHeld ? taps[taps.length - 1]?.command : undefined;
    const words = last
      ? describeCommand(last, match.state, i18next.t)
      : steps[steps.length - 1]?.words;
    setTakenBack(command.type === "undo" ? words : undefined);
    tap(id, command);
  }

  const isUnconfirmed = isWaiting && !isHeld && (isSlow || isCutOff);
  const confirmed = isWaiting && builds && !isHeld ? history.match.state : match.state;
  return {
    state: isUnconfirmed ? (state ?? confirmed) : confirmed,
    isUnconfirmed,
    isUnknown: isUnconfirmed && !state,
    takenBack,
    may,
    send,
  };
}
