import { expect, test } from "vitest";
import { cardsIn, withSymbols } from "./cards";

test.each([
  ["case does not matter", "as Kd", ["AS", "KD"]],
  ["a ten is 10 or T", "10H TC 10S", ["TH", "TC", "TS"]],
  ["a suit may be its symbol", "A♠ 2♥ 3♦ 4♣ 5♠", ["AS", "2H", "3D", "4C", "5S"]],
  ["cards need no spaces between them", "ASKD,2C", ["AS", "KD", "2C"]],
  ["what is no card is passed over", "1S AX QH K", ["QH"]],
  ["an empty field holds no cards", "", []],
])("%s", (_, typed, cards) => {
  expect(cardsIn(typed)).toEqual(cards);
});

test("cards are shown with their suits' symbols, and a ten as 10", () => {
  expect(withSymbols("TS AH 2D jc")).toBe("10♠ A♥ 2♦ J♣");
});
