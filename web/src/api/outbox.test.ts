import { beforeEach, expect, test, vi } from "vitest";
import { Problem } from "./client";
import {
  adoptEarlierTaps,
  enqueue,
  queueOf,
  queues,
  RESEND_MS,
  release,
  replies,
  resend,
  setbacks,
  skipFirst,
} from "./outbox";
import { send } from "./sending";
import type { Command } from "./types";

vi.mock("./sending", () => ({ send: vi.fn() }));

const LOST = new TypeError("Failed to fetch");
const point = (winner: number): Command => ({ type: "point", winner });
const UNDO: Command = { type: "undo" };

/** What the service answers from now on, if not that the command is stored. */
let trouble: Error | undefined;

const sent = () =>
  vi.mocked(send).mock.calls.map(([{ command, key }, , expected]) => ({ command, key, expected }));
const waiting = () => queueOf("m").writes.map(({ command }) => command);

async function later(seconds = 1) {
  for (let second = 0; second < seconds; second++) {
    await vi.advanceTimersByTimeAsync(RESEND_MS);
    resend();
    await vi.advanceTimersByTimeAsync(0);
  }
}

const make = (command: Command, isAwaited = false) =>
  enqueue("m", { command, words: "", isAwaited }, 5);

beforeEach(() => {
  vi.useFakeTimers();
  queues.set([]);
  trouble = undefined;
  vi.mocked(send)
    .mockReset()
    .mockImplementation(async (_write, id, expected = 0) => {
      if (trouble) throw trouble;
      return { id, version: expected + 1 };
    });
});

test("writes go in their order, each on the version that the one before made", async () => {
  trouble = LOST;
  const keys = [make({ type: "correct", score: "2-1" }, true), make(point(1)), make(point(2))];
  await later(3);
  expect(setbacks.get().m).toBe(LOST);
  trouble = undefined;
  await later();
  expect(
    sent()
      .slice(-3)
      .map(({ key, expected }) => [key, expected]),
  ).toEqual(keys.map((key, at) => [key, 5 + at]));
  expect([waiting(), setbacks.get().m]).toEqual([[], undefined]);
  expect(keys.map((key) => replies.of(key)?.reply)).toEqual([
    { id: "m", version: 6 },
    undefined,
    undefined,
  ]);
});

test.each([LOST, new Problem(502, ""), new Problem(503, "", "unavailable"), new Problem(429, "")])(
  "a connection that is lost, or a service that is busy, is tried for as long as it takes: %o",
  async (error) => {
    trouble = error;
    make(point(1));
    await later(20);
    expect([sent().length, queueOf("m").hold]).toEqual([21, undefined]);
  },
);

test("a failure of the service is tried three times, and then again on request with its key", async () => {
  trouble = new Problem(500, "", "crashed");
  const key = make(point(1));
  await later(10);
  expect([sent().length, queueOf("m").hold?.why]).toEqual([3, "failed"]);
  trouble = undefined;
  release("m");
  await later();
  expect(sent()).toEqual(Array(4).fill({ command: point(1), key, expected: 5 }));
  expect(waiting()).toEqual([]);
});

test.each([
  ["version_conflict", "moved"],
  ["wrong_key", "denied"],
  ["match_over", "refused"],
])("the refusal %s holds the queue as %s, with all that is in it", async (code, why) => {
  trouble = new Problem(409, "", code);
  make(point(1));
  make(point(2));
  await later(5);
  expect([sent().length, queueOf("m").hold?.why, waiting().length]).toEqual([1, why, 2]);
  trouble = undefined;
  skipFirst("m");
  await later();
  expect(sent()[1]?.command).toEqual(point(2));
});

test("an undo takes back a write that cannot have been sent, and follows one that may", async () => {
  trouble = LOST;
  for (const command of [point(1), point(2), UNDO, UNDO]) make(command);
  expect(waiting()).toEqual([point(1), UNDO]);
  await later();
});

test("an undo follows a write that made the service fail, since that may be stored", async () => {
  trouble = new Problem(500, "", "crashed");
  make(point(1));
  await later(3);
  make(UNDO);
  expect(waiting()).toEqual([point(1), UNDO]);
});

test("playing on drops a refused tap, but not a refused correction", async () => {
  trouble = new Problem(422, "", "malformed");
  make(point(1));
  await later();
  make({ type: "correct", score: "9-2" }, true);
  await later();
  make(point(2));
  expect(waiting()).toEqual([{ type: "correct", score: "9-2" }, point(2)]);
});

test("taps that an earlier version left waiting are sent with their keys", async () => {
  const left = [["m", { taps: [{ key: "k", command: point(2) }], expected: 9 }]];
  window.localStorage.setItem("scorelog:outboxes", JSON.stringify(left));
  adoptEarlierTaps();
  adoptEarlierTaps();
  await later();
  expect(sent()).toEqual([{ command: point(2), key: "k", expected: 9 }]);
});
