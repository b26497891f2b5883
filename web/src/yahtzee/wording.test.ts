import { t } from "i18next";
import { expect, test } from "vitest";
import { explainJoker } from "./wording";

function explained(boxes: object, outcomes: object, joker = "forced", dice = [4, 4, 4, 4, 4]) {
  const cards = [{ boxes: { fours: null, yahtzee: 50, ...boxes } }];
  return explainJoker({ dice, joker, cards, turn: 1, outcomes } as never, t);
}

test("each way in which a Joker limits the boxes is explained", () => {
  expect(explained({}, { fours: 20 })).toContain("While Fours is open, it must go there");
  expect(explained({ fours: 8 }, { chance: 20 })).toContain("must go in a lower box");
  expect(explained({ fours: 8 }, { ones: 0 })).toContain("an upper box takes a 0");
  expect(explained({ fours: 8 }, { ones: 0, chance: 20 }, "free")).toContain("any lower box");
});

test("dice that are no Joker need no explaining", () => {
  expect(explained({ yahtzee: null }, {})).toBeUndefined();
  expect(explained({}, {}, "none")).toBeUndefined();
  expect(explained({}, {}, "forced", [4, 4, 4, 4, 1])).toBeUndefined();
  expect(explained({}, {}, "forced", [])).toBeUndefined();
});
