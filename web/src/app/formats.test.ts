import i18next from "i18next";
import { expect, test } from "vitest";
import {
  formatDecimal,
  formatList,
  formatMoment,
  formatNumber,
  formatPercent,
  formatSigned,
} from "./formats";

test("numbers and lists are written in the page's language", async () => {
  const written = () => [formatNumber(1234.5), formatList(["Ann", "Bea"])];
  expect(written()).toEqual(["1,234.5", "Ann and Bea"]);
  await i18next.changeLanguage("de");
  expect(written()).toEqual(["1.234,5", "Ann und Bea"]);
});

test("a decimal has exactly one place", () => {
  expect([3, 2.46].map(formatDecimal)).toEqual(["3.0", "2.5"]);
});

test("gains and losses have a sign, and zero has none", () => {
  expect([5, -5, 0].map(formatSigned)).toEqual(["+5", "-5", "0"]);
});

test("a share is a whole percentage, unless places are asked for", () => {
  expect([formatPercent(2 / 3), formatPercent(2 / 3, 1)]).toEqual(["67%", "66.7%"]);
});

test("a moment is written in local time", () => {
  const lateEvening = new Date(2024, 4, 1, 23, 30).toISOString();
  expect(formatMoment(lateEvening, { dateStyle: "long" })).toBe("May 1, 2024");
});

test("an unknown moment is left blank", () => {
  expect(formatMoment(null, { dateStyle: "long" })).toBe("");
});
