import { expect, test } from "vitest";
import { isUnlikely } from "./DateField";

const TODAY = "2026-06-15";

test.each(["2062-06-15", "0026-06-15", "20260-06-15", "1926-06-15"])("%s is unlikely", (day) => {
  expect(isUnlikely(day, false, TODAY)).toBe(true);
});

test.each(["", TODAY, "2023-01-01", "2027-03-01"])("“%s” is not", (day) => {
  expect(isUnlikely(day, false, TODAY)).toBe(false);
});

test("a game that is over was not played tomorrow", () => {
  expect([TODAY, "2026-06-16"].map((day) => isUnlikely(day, true, TODAY))).toEqual([false, true]);
});
