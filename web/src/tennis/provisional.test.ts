import { describe, expect, test } from "vitest";
import { aMatch, games, play, point } from "../testing/matches";
import { after, serverAt } from "./provisional";

const DEUCE = "121212";
const SIX_ALL = games("12".repeat(6));
const FAULT = { type: "fault" } as const;

describe("a game", () => {
  test("points count 15, 30, 40", () => {
    const scores = ["1", "11", "1112"].map((points) => play(aMatch(), points).points.join("-"));
    expect(scores).toEqual(["15-0", "30-0", "40-15"]);
  });

  test("the fourth point wins the game, and the serve changes sides", () => {
    expect(play(aMatch(), "1111")).toMatchObject({ games: [1, 0], points: ["0", "0"], server: 2 });
  });

  test("the point after deuce is only an advantage", () => {
    expect(play(aMatch(), DEUCE, "2")).toMatchObject({ games: [0, 0], points: ["40", "AD"] });
  });

  test("losing the advantage returns to deuce", () => {
    expect(play(aMatch(), DEUCE, "21").points).toEqual(["40", "40"]);
  });

  test("without advantages one point decides at deuce, in the receiver's choice of court", () => {
    const deuce = play(aMatch({ format: "SET3-S:6NOAD/TB7" }), DEUCE);
    expect(deuce.court).toBe("choice");
    expect(play(deuce, "2").games).toEqual([0, 1]);
  });

  test("a second fault gives the receiver the point", () => {
    expect(play(aMatch(), FAULT)).toMatchObject({ points: ["0", "0"], second_serve: true });
    expect(play(aMatch(), FAULT, FAULT)).toMatchObject({
      points: ["0", "15"],
      second_serve: false,
    });
  });

  test("the receiver cannot serve an ace, nor the server win by a double fault", () => {
    expect(after(aMatch(), { type: "point", winner: 2, how: "ace" })).toBeNull();
    expect(after(aMatch(), { type: "point", winner: 1, how: "double_fault" })).toBeNull();
    expect(after(aMatch(), { type: "point", winner: 1, how: "ace" })?.points).toEqual(["15", "0"]);
  });

  test("the receiver's game point is a break point", () => {
    expect(play(aMatch(), "222").at_stake).toEqual([
      { side: 2, kind: "game" },
      { side: 2, kind: "break" },
    ]);
  });

  test("ends change after odd games", () => {
    const changes = ["1", "12", "121"].map((won) => play(aMatch(), games(won)).change_ends);
    expect(changes).toEqual([true, false, true]);
  });

  test("in doubles the partners serve their side's games in turn", () => {
    const pair = (...names: string[]) => names.map((name) => ({ name }));
    const doubles = aMatch({ sides: [pair("Ann", "Amy"), pair("Bea", "Bo")] });
    const servers = ["1", "11", "111", "1111"]
      .map((won) => play(doubles, games(won)))
      .map(({ server, serving_player }) => `${server}.${serving_player}`);
    expect(servers).toEqual(["2.1", "1.2", "2.2", "1.1"]);
  });
});

describe("a set", () => {
  test("a set needs a lead of two games", () => {
    const sixFive = play(aMatch(), games("12121212121"));
    expect(sixFive.sets).toEqual([]);
    expect(play(sixFive, games("1")).sets).toEqual([{ games: [7, 5], tiebreak: null }]);
  });

  test("a tiebreak needs a lead of two, and is written with the loser's points", () => {
    const sevenSix = play(aMatch(), SIX_ALL, "12".repeat(6), "1");
    expect(sevenSix).toMatchObject({ tiebreak: true, points: ["7", "6"] });
    expect(play(sevenSix, "1").score).toBe("7-6(6)");
  });

  test("in a tiebreak the serve changes after one point, and then after every two", () => {
    const servers = [0, 1, 2, 3, 4, 5].map((n) => play(aMatch(), SIX_ALL, "1".repeat(n)).server);
    expect(servers).toEqual([1, 2, 2, 1, 1, 2]);
  });

  test("whoever served first in a tiebreak receives first in the next set", () => {
    expect(play(aMatch(), SIX_ALL, "221111111").server).toBe(2);
  });

  test("a final set without a tiebreak goes on past six all", () => {
    const match = aMatch({ format: "SET3-S:6/TB7-F:6" });
    const state = play(match, games("111111222222"), SIX_ALL, games("1"));
    expect(state).toMatchObject({ score: "6-0 0-6 7-6", winner: null });
  });

  test("Fast4 has a tiebreak at three all, which one point decides at four all", () => {
    const match = aMatch({ format: "SET3-S:4NOAD/TB5NOAD@3" });
    expect(play(match, games("121212"), "121212122").score).toBe("3-4(4)");
  });
});

describe("a match", () => {
  test("two sets win the best of three, and no point follows", () => {
    const won = play(aMatch(), games("2".repeat(12)));
    expect(won).toMatchObject({ status: "completed", winner: 2, score: "0-6 0-6" });
    expect(after(won, point(1))).toBeNull();
  });

  test("a match tiebreak stands for the final set, and is written in brackets", () => {
    const match = aMatch({ format: "SET3-S:6/TB7-F:TB10" });
    const won = play(match, games("111111222222"), "222", "1".repeat(10));
    expect(won).toMatchObject({ winner: 1, score: "6-0 0-6 [10-3]" });
  });

  test("a suspended match takes no point until it is resumed", () => {
    const suspended = play(aMatch(), { type: "suspend" });
    expect(after(suspended, point(1))).toBeNull();
    expect(play(suspended, { type: "resume" }, "1").points).toEqual(["15", "0"]);
  });

  test("whoever retires loses, even when ahead", () => {
    const state = play(aMatch(), games("11"), { type: "retire", side: 1 });
    expect(state).toMatchObject({ status: "retired", winner: 2, score: "2-0" });
  });

  test("a walkover is possible only before the first serve", () => {
    expect(after(aMatch(), { type: "walkover", side: 2 })?.winner).toBe(1);
    expect(after(play(aMatch(), FAULT), { type: "walkover", side: 2 })).toBeNull();
  });

  test.each([
    ["warning", "nothing", { points: ["30", "0"], games: [0, 0] }],
    ["point", "a point", { points: ["30", "15"], games: [0, 0] }],
    ["game", "the game in play", { points: ["0", "0"], games: [0, 1] }],
  ] as const)("a %s penalty gives the opponent %s", (penalty, _, score) => {
    expect(play(aMatch(), "11", { type: "penalty", side: 1, penalty })).toMatchObject(score);
  });
});

test.each([
  ["2-0", "0-0", 1],
  ["2-1", "0-0", 2],
  ["1-0", "30-15", 2],
  ["6-4 1-0", "0-0", 2],
  ["7-6(3) 0-0", "0-0", 2],
  ["6-6", "1-0", 2],
  ["6-6", "2-1", 1],
])("corrected from 2-0 to %s and %s, side %i serves", (score, points, server) => {
  const correction = { score, points: points.split("-") as [string, string] };
  expect(serverAt(play(aMatch(), games("11")), correction)?.server).toBe(server);
});

test.each([
  ["6-2", true],
  ["7-5", true],
  ["6-6", true],
  ["6-7", true],
  ["9-2", false],
  ["4-7", false],
  ["8-6", false],
  ["7-7", false],
])("a correction to %s is a possible score: %s", (score, isPossible) => {
  expect(after(aMatch(), { type: "correct", score }) !== null).toBe(isPossible);
});

test("in doubles the serve moves along the order of the four, also backwards", () => {
  const sides = ["Ann Amy", "Bea Bo"].map((pair) => pair.split(" ").map((name) => ({ name })));
  const state = play(aMatch({ sides } as never), games("11"));
  const servers = ["0-0", "1-0", "2-0", "2-1", "2-2"].map((score) => serverAt(state, { score }));
  expect(servers.map((it) => `${it?.server}.${it?.player}`)).toEqual([
    "1.1",
    "2.1",
    "1.2",
    "2.2",
    "1.1",
  ]);
});
