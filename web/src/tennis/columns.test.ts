import { t } from "i18next";
import { expect, test } from "vitest";
import { aMatch } from "../testing/matches";
import { columnsOf, marksOf, statusOf } from "./columns";

type Changes = Parameters<typeof aMatch>[0];

const figuresOf = (changes: Changes) => columnsOf(aMatch(changes)).map(({ figures }) => figures);
const sets = [{ games: [6, 4] as [number, number], tiebreak: null }];

test("each finished set has a column, and so has the set in play", () => {
  expect(columnsOf(aMatch({ sets, games: [1, 2] }))).toEqual([
    { number: 1, figures: ["6", "4"], ahead: 0, isDone: true },
    { number: 2, figures: ["1", "2"], ahead: 1, isDone: false },
  ]);
});

test("a completed match has no set in play", () => {
  expect(figuresOf({ sets, games: [6, 4], status: "completed", winner: 1 })).toEqual([["6", "4"]]);
});

test("a set's tiebreak is given beside its games", () => {
  const [column] = columnsOf(aMatch({ sets: [{ games: [6, 7], tiebreak: [5, 7] }] }));
  expect(column).toMatchObject({ figures: ["6", "7"], tiebreak: [5, 7] });
});

test("a tiebreak that stands for a set shows its points in brackets", () => {
  const [column] = columnsOf(aMatch({ sets: [{ games: [1, 0], tiebreak: [10, 8] }] }));
  expect(column).toMatchObject({ figures: ["[10]", "[8]"], tiebreak: undefined });
});

test("after a retirement the last set is shown only if it had begun", () => {
  const retired = { sets, status: "retired", winner: 1 } as const;
  expect(figuresOf(retired)).toHaveLength(1);
  expect(figuresOf({ ...retired, games: [0, 1] })[1]).toEqual(["0", "1"]);
  expect(figuresOf({ ...retired, tiebreak: true, points: ["3", "2"] })[1]).toEqual(["[3]", "[2]"]);
});

test("only a suspension or an abandonment is said of the whole match", () => {
  const statuses = ["suspended", "abandoned", "resumed", "retired"] as const;
  const said = statuses.map((status) => statusOf(aMatch({ status }), t));
  expect(said).toEqual(["Suspended", "Abandoned", undefined, undefined]);
});

test("a retirement is marked on the side that lost by it", () => {
  const state = aMatch({ status: "retired", winner: 1 });
  expect([1, 2].map((side) => marksOf(state, side, t))).toEqual([[], ["Retired"]]);
});

test("any penalty marks its side as warned", () => {
  const state = aMatch({ penalties: { warnings: [0, 0], points: [1, 0], games: [0, 0] } });
  expect([1, 2].map((side) => marksOf(state, side, t))).toEqual([["Warned"], []]);
});
