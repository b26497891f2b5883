import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readGames } from "../api/reads";
import { isStored } from "./duplicates";

vi.mock("../api/reads");

const RESULT = {
  sides: [["Ann"], ["Bea"]],
  score: "6-4 7-6(5)",
  date: "2024-05-01",
  competition: "Cup",
};

/** Makes the service list one match: `RESULT` with these changes. */
function givenStored(changes: { sides?: string[][]; date?: null } = {}, opened_at?: string) {
  const { sides, ...rest } = { ...RESULT, ...changes };
  const state = { ...rest, sides: sides.map((side) => side.map((name) => ({ name }))) };
  vi.mocked(readGames).mockResolvedValue({ items: [{ state, opened_at }] } as never);
}

beforeEach(() => {
  vi.useFakeTimers();
  givenStored();
});
afterEach(() => void vi.useRealTimers());

test.each([
  ["as the loser saw it", { sides: [["Bea"], ["Ann"]], score: "4-6 6-7(5)" }],
  ["without its tiebreak's points", { score: "6-4, 7-6" }],
  ["with names in another case", { sides: [["ANN"], [" bea"]] }],
])("a result is the same %s", async (_, changes) => {
  expect(await isStored({ ...RESULT, ...changes })).toBe(true);
});

test.each([
  ["winner", { sides: [["Bea"], ["Ann"]] }],
  ["opponent", { sides: [["Ann"], ["Cy"]] }],
  ["order of sets", { score: "7-6(5) 6-4" }],
  ["day", { date: "2024-05-02" }],
  ["competition", { competition: null }],
])("another %s makes it another result", async (_, changes) => {
  expect(await isStored({ ...RESULT, ...changes })).toBe(false);
});

test("partners may be given in either order", async () => {
  givenStored({ sides: ["Ann Amy", "Bea Bo"].map((pair) => pair.split(" ")) });
  const sides = ["Amy Ann", "Bo Bea"].map((pair) => pair.split(" "));
  expect(await isStored({ ...RESULT, sides })).toBe(true);
});

test("a result with no date is today's", async () => {
  vi.setSystemTime(new Date(2024, 4, 1, 23, 30));
  expect(await isStored({ ...RESULT, date: "" })).toBe(true);
});

test("a stored match with no date counts for the local day on which it was opened", async () => {
  givenStored({ date: null }, new Date(2024, 4, 1, 23, 30).toISOString());
  expect(await isStored(RESULT)).toBe(true);
});

test("a read that fails does not hold the result up", async () => {
  vi.mocked(readGames).mockRejectedValue(new Error("offline"));
  expect(await isStored(RESULT)).toBe(false);
});

test("a read that hangs is given up after three seconds", async () => {
  vi.mocked(readGames).mockReturnValue(new Promise(() => {}));
  const answer = isStored(RESULT);
  await vi.advanceTimersByTimeAsync(3_000);
  expect(await answer).toBe(false);
});
