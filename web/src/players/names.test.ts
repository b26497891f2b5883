import { expect, test } from "vitest";
import type { Schemas } from "../api/types";
import { isCalled, nameKey, playerPath } from "./names";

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
