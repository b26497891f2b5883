import { expect, test } from "vitest";
import type { Schemas } from "../api/types";
import { currentName, isCalled, nameKey, personIn, playerPath, toldApart } from "./names";

test("case and spacing do not tell names apart", () => {
  expect(nameKey("  Ann \t LEE ")).toBe("ann lee");
});

test("a letter is the same however Unicode spells it, and keeps its accent", () => {
  expect(nameKey("\uff2aose\u0301")).toBe("jos\u00e9");
});

test("a player answers to their whole name and to their exact id", () => {
  const ann = { id: "p-1", name: "Ann Lee" } as Schemas["RegisteredPlayer"];
  const answers = ["ann  lee", "p-1", "Ann", "P-1"].map((name) => isCalled(ann, name));
  expect(answers).toEqual([true, true, false, false]);
});

test("a name stays one segment of its page's path", () => {
  expect(playerPath("A/B #1?")).toBe("/players/A%2FB%20%231%3F");
});

const CLUB = [
  { id: "p-1", name: "John", other_names: ["Jhon"] },
  { id: "p-2", name: "Sam" },
] as Parameters<typeof personIn>[0];

test("an earlier name is still its player's, and is shown as the new one", () => {
  expect(["jhon", "John", "Bea"].map((name) => personIn(CLUB, name))).toEqual([
    "p-1",
    "p-1",
    "bea",
  ]);
  expect(["jhon", "john", "Bea"].map((name) => currentName(CLUB, name))).toEqual([
    "John",
    "john",
    "Bea",
  ]);
});

test("a name that would be an earlier player's gets the first number that is free", () => {
  expect(toldApart(CLUB, ["Sam", "sam", "Sam 2", "John", "Jhon"])).toEqual([
    "Sam",
    "sam 3",
    "Sam 2",
    "John",
    "Jhon 2",
  ]);
});
