/** Builds the states of tennis matches for unit tests. */

import type { Command, Schemas } from "../api/types";
import { after } from "../tennis/provisional";

type State = Schemas["MatchView"];

/** Returns Ann against Bea at love all with Ann to serve, without the figures that no test reads. */
export const aMatch = (changes: Partial<State> = {}) =>
  ({
    players: ["Ann", "Bea"],
    sides: [[{ name: "Ann" }], [{ name: "Bea" }]],
    format: "SET3-S:6/TB7",
    status: "in_progress",
    winner: null,
    sets: [],
    games: [0, 0],
    points: ["0", "0"],
    tiebreak: false,
    server: 1,
    second_serve: false,
    penalties: { warnings: [0, 0], points: [0, 0], games: [0, 0] },
    order: { next_to_serve: [1, 1], deuce_court: [1, 1], odd_games: false, tiebreak_opener: null },
    ...changes,
  }) as State;

export const point = (winner: number): Command => ({ type: "point", winner });

/** Returns the state after commands, where a string such as "112" gives the winners of points. */
export function play(start: State, ...moves: (Command | string)[]): State {
  return moves
    .flatMap((move) => (typeof move === "string" ? [...move].map(Number).map(point) : move))
    .reduce((state, command) => {
      const next = after(state, command);
      if (!next) throw new Error(`The rules refuse ${JSON.stringify(command)}.`);
      return next;
    }, start);
}

/** Returns the points of love games, given the winner of each. */
export const games = (winners: string) => winners.replace(/./g, (side) => side.repeat(4));
