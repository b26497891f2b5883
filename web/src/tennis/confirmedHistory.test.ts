import { beforeEach, expect, test } from "vitest";
import type { Match } from "../api/types";
import { aMatch, play, point as won } from "../testing/matches";
import { advance, ahead, confirmedHistories, startAt } from "./confirmedHistory";

const UNDO = { command: { type: "undo" }, words: "Undo" } as const;
const point = (side: number) => ({
  command: won(side),
  words: `Point ${side === 1 ? "Ann" : "Bea"}`,
});
const FRESH = { match: matchAt(1), steps: [], isWhole: true };

function matchAt(version: number, points = "") {
  return { id: "m", version, opened_at: "2024-05-01", state: play(aMatch(), points) } as Match;
}

/** Opens a match and confirms a point to each of these winners. */
function confirm(winners: string) {
  startAt(matchAt(1));
  [...winners].forEach((side, at) => {
    advance(at + 1, point(Number(side)), matchAt(at + 2, winners.slice(0, at + 1)));
  });
}

const stored = () => confirmedHistories.of("m");
const words = () => stored()?.steps.map((step) => step.words);

beforeEach(() => confirmedHistories.set([]));

test("a history is whole only if it starts at the match's opening", () => {
  startAt(matchAt(1));
  expect(stored()?.isWhole).toBe(true);
  startAt(matchAt(2, "1"));
  expect(stored()?.isWhole).toBe(false);
});

test("each confirmed tap adds a step, with the score before it", () => {
  confirm("12");
  expect(stored()?.steps).toMatchObject([
    { words: "Point Ann", before: { points: ["0", "0"] } },
    { words: "Point Bea", before: { points: ["15", "0"] } },
  ]);
});

test("a confirmed undo takes the last step off", () => {
  confirm("12");
  advance(3, UNDO, matchAt(4, "1"));
  expect(words()).toEqual(["Point Ann"]);
});

test("seeing the same version again keeps the steps", () => {
  confirm("1");
  startAt(matchAt(2, "1"));
  expect(words()).toEqual(["Point Ann"]);
});

test("another match under the same id starts afresh", () => {
  confirm("1");
  startAt({ ...matchAt(2, "2"), opened_at: "2024-06-01" });
  expect(words()).toEqual([]);
});

test("a tap that follows someone else's starts afresh", () => {
  confirm("1");
  advance(3, point(1), matchAt(4, "121"));
  expect(stored()).toMatchObject({ match: { version: 4 }, steps: [], isWhole: false });
});

test("a thirteenth step drops the first, and the history is no longer whole", () => {
  confirm(`2${"1".repeat(11)}`);
  expect(stored()?.isWhole).toBe(true);
  advance(13, point(1), matchAt(14, `2${"1".repeat(12)}`));
  expect(words()).toEqual(Array(12).fill("Point Ann"));
  expect(stored()?.isWhole).toBe(false);
});

test("histories are stored under the key that browsers already hold", () => {
  confirm("1");
  expect(window.localStorage.getItem("scorelog:trails")).toContain("Point Ann");
});

test("waiting taps build on the confirmed score, and an undo takes back the last", () => {
  expect(ahead(FRESH, [point(1), point(2), UNDO, point(1)]).state?.points).toEqual(["30", "0"]);
});

test("a waiting undo goes back along a confirmed step, and leaves the history as it is", () => {
  const steps = [{ before: aMatch(), words: "Point Ann" }];
  const { state } = ahead({ match: matchAt(2, "1"), steps, isWhole: true }, [UNDO]);
  expect(state?.points).toEqual(["0", "0"]);
  expect(steps).toHaveLength(1);
});

test("the score is unknown once an undo goes behind the history", () => {
  const history = { match: matchAt(2, "1"), steps: [], isWhole: false };
  expect(ahead(history, [UNDO, point(1)]).state).toBeUndefined();
});

test("play goes on from a correction that waits, and an undo goes back behind it", () => {
  const correction = { command: { type: "correct", score: "2-1", server: 2 }, words: "" } as const;
  const { state } = ahead(FRESH, [correction, point(1)]);
  expect(state).toMatchObject({ score: "2-1", points: ["15", "0"], server: 2 });
  expect(ahead(FRESH, [correction, UNDO]).state?.score).toBe(FRESH.match.state.score);
});

test("the score is unknown past a result that waits", () => {
  const result = { command: { type: "result", score: "6-0 6-0" }, words: "" } as const;
  expect(ahead(FRESH, [result])).toMatchObject({
    state: undefined,
    steps: [{ isCorrection: true }],
  });
});

test("a command that changed nothing adds no step", () => {
  confirm("1");
  advance(2, { command: { type: "amend", title: null }, words: "Details" }, matchAt(2, "1"));
  expect(words()).toEqual(["Point Ann"]);
});
