import { expect, test } from "vitest";
import { formOf, jsonOf, pathsIn, type Schema } from "./schema";

const NAME = { type: "string" };
const DARTS: Schema = {
  $defs: {
    Out: { enum: ["single", "double"], title: "Out" },
    Board: {
      properties: { number: { type: "integer" }, next: { $ref: "#/$defs/Board" } },
      required: ["number"],
    },
  },
  properties: {
    kind: { const: "darts", default: "darts" },
    players: { type: "array", items: NAME, minItems: 1, maxItems: 4 },
    pair: {
      anyOf: [{ type: "array", prefixItems: [NAME, NAME] }, { type: "null" }],
      default: null,
    },
    start: { type: "integer", default: 501 },
    stake: { anyOf: [{ type: "number" }, NAME] },
    out: { $ref: "#/$defs/Out", default: "double" },
    bull: { anyOf: [{ type: "boolean" }, { type: "null" }], default: null },
    board: { anyOf: [{ $ref: "#/$defs/Board" }, { type: "null" }], default: null },
    handicaps: { type: "object" },
  },
  required: ["players"],
};
const sent = (typed: Record<string, string>) => jsonOf(formOf(DARTS, typed, ["kind"]));

test("a form that is left as it is sends the defaults, and nothing for what is empty", () => {
  expect(sent({ "players.0": " Ann " })).toEqual({ players: ["Ann"], start: 501, out: "double" });
});

test("each kind of field gives its own kind of JSON", () => {
  const typed = {
    players: "3",
    "players.0": "Ann",
    "players.2": "007",
    "pair.0": "A",
    "pair.1": "B",
  };
  const more = {
    start: "0301",
    stake: "1.50",
    out: "0",
    bull: "1",
    "board.number": "2,5",
    handicaps: '{"Ann": 3}',
  };
  expect(sent({ ...typed, ...more })).toEqual({
    ...{ players: ["Ann", "007"], pair: ["A", "B"], start: 301, stake: "1.50" },
    ...{ out: "single", bull: false, board: { number: 2.5 }, handicaps: { Ann: 3 } },
  });
});

test("what is no number goes as it was typed, so that the service names it", () => {
  expect(sent({ start: "lots" })).toMatchObject({ start: "lots" });
});

test("a schema that holds itself has a last field", () => {
  expect(pathsIn(formOf(DARTS, {}))).toContain("board.next.next.next.next.next");
});

test("a number that may be a thousand or one goes as no number", () => {
  expect(sent({ start: "1,000" })).toMatchObject({ start: "1,000 ?" });
  expect(sent({ start: "1,5" })).toMatchObject({ start: 1.5 });
});

test("a default that is cleared is sent as null", () => {
  const properties = { note: { anyOf: [NAME, { type: "null" }], default: "none" } };
  expect(jsonOf(formOf({ properties }, { note: "" }))).toEqual({ note: null });
});
