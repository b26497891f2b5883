import { t } from "i18next";
import { expect, test } from "vitest";
import type { Schemas } from "../api/types";
import { describeEventOf, satTogether } from "./events";

type Made = [type: string, data: object];

const stored = (...made: Made[]) =>
  made.map(([type, data], at) => ({ type, data, version: at + 2 }) as Schemas["StoredEvent"]);

const hand = (bets: Record<string, number>, payouts?: number[]): Made => [
  "CardsShown",
  { seats: Object.entries(bets).map(([name, bet]) => ({ player: { name }, bet })), payouts },
];
const renamed = (old: string, name: string): Made => ["Renamed", { old, new: { name } }];
const told = (made: Made) => stored(made).map((event) => describeEventOf(event, t))[0];

test("side pots with one winner each are not told as shared", () => {
  const allIns = hand({ Ann: 50, Bea: 120, Cy: 200, Di: 245 }, [200, 210, 160, 45]);
  expect(told(allIns)).toBe("Ann wins 200, Bea wins 210, and Cy wins 160");
});

test("one winner takes a pot, without the bet that nobody matched", () => {
  expect(told(hand({ Ann: 80, Bea: 50 }, [130, 0]))).toBe("Ann wins a pot of 100");
});

test("two have sat together if a hand that stands had both, under any name", () => {
  const events = stored(
    hand({ Ann: 1, Bae: 1 }),
    renamed("Bae", "Bea"),
    hand({ Ann: 1, Cy: 1 }),
    hand({ Bea: 1, Cy: 1 }),
    ["Undone", { to: 4 }],
  );
  expect(satTogether(events, "Ann", "Bea")).toBe(true);
  expect(satTogether(events, "Bea", "Cy")).toBe(false);
});
