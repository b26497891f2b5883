import { expect, test } from "vitest";
import { withChange, without, withRow } from "./rows";

const ann = { key: 5, name: "Ann", bet: 1 };
const bea = { key: 2, name: "Bea", bet: 2 };

test("a new row comes last, with a key above every other", () => {
  const cy = { name: "Cy", bet: 0 };
  expect(withRow([ann, bea], cy)).toEqual([ann, bea, { ...cy, key: 6 }]);
});

test("the first row of an empty form has the key 1", () => {
  expect(withRow([], { name: "Cy" })).toEqual([{ name: "Cy", key: 1 }]);
});

test("a row is removed by its key, and the others keep theirs", () => {
  expect(without([ann, bea], 5)).toEqual([bea]);
});

test("a change touches only the given fields of the row with that key", () => {
  expect(withChange([ann, bea], 2, { bet: 9 })).toEqual([ann, { key: 2, name: "Bea", bet: 9 }]);
});
