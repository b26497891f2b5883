import { expect, test } from "vitest";
import { chipsIn } from "./ChipsField";

test("an empty field is no chips", () => {
  expect(chipsIn(" ")).toBe(0);
});

test("any language's mark before three digits groups thousands", () => {
  const typed = ["12500", "12,500", "12.500", "12 500", "12'500"];
  expect(typed.map(chipsIn)).toEqual(Array(5).fill(12_500));
});

test.each(["2,50", "0.500", "1,000.000", "-5", "1e3"])("%s is no number of chips", (typed) => {
  expect(chipsIn(typed)).toBeUndefined();
});
