import { expect, test } from "vitest";
import { BLANK, byRating, groupsOf, linesIn, ORDERS, POINTS, planOf } from "./plan";
import { sheetsOf } from "./sheets";
import { turned } from "./wording";

const box = (number: number) => `Box ${number}`;

test.each([
  "Ann Lee\nBea\nCy",
  "1. Ann Lee\r\n2) Bea\r\n\r\n3.Cy\r\n",
  "1\tAnn\tLee\n2\tBea\n3\tCy",
  "- Ann  Lee\n• Bea\n* Cy",
  "Ann Lee, Bea; Cy\n",
  "Ann\tLee\t07700 900123\nBea\tbea@example.org\nCy,",
])("names are read as people paste them: %j", (text) => {
  expect(linesIn(text)).toEqual(["Ann Lee", "Bea", "Cy"]);
});

test("boxes are filled from the top, and groups before a knockout to and fro", () => {
  const draft = { ...BLANK, names: "A,B,C,D,E", groups: "2" };
  expect([...groupsOf(draft, box).values()].map(String)).toEqual(["A,B,C", "D,E"]);
  expect([...groupsOf({ ...draft, shape: "both" }, box).values()].map(String)).toEqual([
    "A,D,E",
    "B,C",
  ]);
});

test("a line that ends in a colon begins a group", () => {
  const plan = planOf({ ...BLANK, names: "Red:\nA / B\nC & D\nBlue:\nE/F" }, box);
  expect(plan.groups).toEqual({
    Red: [
      ["A", "B"],
      ["C", "D"],
    ],
    Blue: [["E", "F"]],
  });
});

test("presets become points and an order for the game that is played", () => {
  const plan = planOf({ ...BLANK, points: POINTS.closeLoss, order: ORDERS.differences }, box);
  expect(plan.points).toMatchObject({ win: 3, loss: 0, by_score: { "2-1": [3, 1] } });
  expect(plan.order).toEqual(["points", "sets_difference", "games_difference", "meeting"]);
  expect(planOf({ ...BLANK, kind: "yahtzee" }, box).order).toEqual(["points", "meeting", "total"]);
});

test("a draw made elsewhere has its byes", () => {
  const plan = planOf({ ...BLANK, shape: "knockout", drawn: true, names: "A\nBYE\n-\nB" }, box);
  expect(plan.knockout?.draw).toEqual([["A"], null, null, ["B"]]);
});

test("those with no rating come last", () => {
  const rated = [
    { player: "Bea", rating: 1400 },
    { player: "cy", rating: 1600 },
  ];
  expect(byRating("Ann\nBea\nCy\nDi", rated)).toBe("Cy\nBea\nAnn\nDi");
});

test("a draw of 128 is four parts and its last rounds", () => {
  const rounds = [64, 32, 16, 8, 4, 2, 1].map((size) => [...Array(size).keys()]);
  const sheets = sheetsOf(rounds);
  expect(sheets.map((sheet) => sheet.length)).toEqual([5, 5, 5, 5, 2]);
  expect(sheets[1]?.map((round) => round[0])).toEqual([16, 8, 4, 2, 1]);
});

test("a score is turned for the other side", () => {
  expect(turned("7-6(5) 3-6 [10-8]")).toBe("6-7(5) 6-3 [8-10]");
});

test.each(["Box 1: Al, Bo\nBox 2: Co", "Box 1\nAl\nBo\nBox 2\nCo"])("%j has two boxes", (text) => {
  expect(linesIn(text)).toEqual(["Box 1:", "Al", "Bo", "Box 2:", "Co"]);
});
