import { expect, test } from "vitest";
import { aMatch } from "../testing/matches";
import { pointsIn, withShortNames } from "./wording";

test.each([
  ["30-15", "30", "15"],
  ["deuce", "40", "40"],
  [" Einstand", "40", "40"],
  ["40-A", "40", "AD"],
  ["adv:40", "AD", "40"],
  ["15 all", "15", "15"],
  ["love-30", "0", "30"],
  ["", "0", "0"],
  ["30", "30", "?"],
])("the points “%s” are %s and %s", (typed, ...pair) => {
  expect(pointsIn(typed)).toEqual(pair);
});

test.each([
  ["Christopher Smith|Christopher Jones|Christopher Brown|Christopher White"],
  ["Annabelle Lee-Wong|Bartholomew Lee-Wong|Annabelle Lee-Park|Bo"],
  ["Club Team A Player 1|Club Team A Player 2|Club Team B Player 1|Club Team B Player 2"],
])("two pairs never read the same: %s", (names) => {
  const all = names.split("|").map((name) => ({ name }));
  const { players, sides } = withShortNames(aMatch({ sides: [all.slice(0, 2), all.slice(2)] }));
  expect(new Set(players.flatMap((pair) => pair.split(" / "))).size).toBe(4);
  expect(new Set(sides.flat().map(({ name }) => name)).size).toBe(4);
});
