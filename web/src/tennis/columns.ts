/** What every place that shows a match's score shows of it. */

import type { TFunction } from "i18next";
import type { Schemas } from "../api/types";
import { isOver } from "./provisional";

type State = Schemas["MatchView"];

export type Column = {
  number: number;
  figures: string[];
  /** The side, from 0, that has the most. */
  ahead: number;
  tiebreak?: number[];
  isDone: boolean;
};

/** A column a set. A tiebreak that stands for a whole set shows its points, in brackets. */
export function columnsOf(state: State): Column[] {
  const sets: { games: number[]; tiebreak: number[] | null }[] = [...state.sets];
  const stoppedAt = isOver(state) && state.tiebreak ? state.points.map(Number) : null;
  const hasBegun = [...state.games, ...(stoppedAt ?? [])].some(Boolean);
  if (state.status !== "completed" && (hasBegun || !isOver(state))) {
    sets.push({ games: state.games, tiebreak: stoppedAt });
  }
  return sets.map(({ games, tiebreak }, at) => {
    const isTiebreak = tiebreak !== null && Math.min(...games) === 0;
    return {
      number: at + 1,
      figures: isTiebreak ? tiebreak.map((points) => `[${points}]`) : games.map(String),
      ahead: games.indexOf(Math.max(...games)),
      tiebreak: (!isTiebreak && tiebreak) || undefined,
      isDone: at < state.sets.length,
    };
  });
}

/** What is to be said of the match as a whole. */
export function statusOf({ status }: State, t: TFunction): string | undefined {
  return status === "suspended" || status === "abandoned"
    ? t(`tennis.status.${status}`)
    : undefined;
}

/** What is to be said of one side: that it gave up, or has been warned. */
export function marksOf(
  { status, winner, penalties }: State,
  side: number,
  t: TFunction,
): string[] {
  const gaveUp =
    winner !== side && (status === "retired" || status === "defaulted" || status === "walkover");
  const isWarned = Object.values(penalties).some((counts) => counts[side - 1]);
  return [
    ...(gaveUp ? [t(`tennis.status.${status}`)] : []),
    ...(isWarned ? [t("tennis.warned")] : []),
  ];
}
