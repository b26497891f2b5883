import { expect, test } from "vitest";
import type { Schemas } from "../api/types";
import {
  chipFields,
  commandFor,
  type Hand,
  handFor,
  handIn,
  isBegun,
  isBookedIn,
  NEW_SEAT,
  nextHand,
  type Seat,
  withNames,
} from "./hands";

const BOARD = "2C 7D 9H JS KC";
const ANN = { name: "Ann", cards: "AS AH", bet: "1000" };
const BEA = { name: "Bea", cards: "TS TH", bet: "50" };

const aHand = (seats: Partial<Seat>[], changes: Partial<Hand> = {}): Hand => ({
  seats: seats.map((seat, key) => ({ ...NEW_SEAT, ...seat, key })),
  board: BOARD,
  ante: "",
  dead: "",
  ...changes,
});

/** Returns the event that books Ann's and Bea's hand, with these antes. */
function booked(antes = [0, 0], folded = false): Schemas["StoredEvent"] {
  const seats = [
    { player: { name: "Ann" }, cards: "AS AH", bet: 1000, ante: antes[0], folded: false },
    { player: { name: "Bea" }, cards: folded ? "" : "TS TH", bet: 50, ante: antes[1], folded },
  ];
  const data = { board: BOARD, dead: 0, seats };
  return { type: "CardsShown", data, version: 2, command: 2, schema: 1, at: "", hash: "" };
}

test.each([
  ["that all paid", [5, 5, 5], "5"],
  ["that one was short of", [5, 2, 5], "5"],
  ["that one of two was short of", [2, 5], "5"],
  ["that only the big blind pays", [0, 0, 15], ""],
  ["that only one of two pays", [0, 10], ""],
])("the next hand has the same seats, and an ante %s", (_, antes, ante) => {
  const seated = antes.map((paid, at) => ({ name: `P${at}`, ante: paid }));
  expect(nextHand(seated)).toEqual({ ...handFor(seated.map(({ name }) => name)), ante });
});

test("the next hand has two seats at least, and one for two who were joined", () => {
  const ann = { name: "Ann", ante: 0 };
  expect(nextHand([])).toEqual(handFor(["", ""]));
  expect(nextHand([ann, ann])).toEqual(handFor(["Ann", ""]));
});

test("cards or a bet begin a hand, and names, antes and spaces do not", () => {
  expect(isBegun({ ...handFor(["Ann"]), ante: "5", board: " " })).toBe(false);
  expect(isBegun(aHand([]))).toBe(true);
  expect(isBegun(aHand([{ bet: "5" }], { board: "" }))).toBe(true);
  expect(isBegun(aHand([{ cards: "AS" }], { board: "" }))).toBe(true);
});

test("an unnamed player is named for their seat, or for the next number that is free", () => {
  const { seats } = withNames(handFor(["", " ", "", "P3"]), ["P2"], (number) => `P${number}`);
  expect(seats.map(({ name }) => name)).toEqual(["P1", "P4", "P5", "P3"]);
});

test("fields of chips go by their paths in the command", () => {
  expect(chipFields(aHand([{ bet: "1", ante: "2" }], { ante: "3", dead: "4" }))).toEqual({
    "seats.0.bet": "1",
    "seats.0.ante": "2",
    ante: "3",
    dead: "4",
  });
});

test("the command has chips as numbers, and players as they are identified", () => {
  expect(commandFor(aHand([ANN], { dead: "2,000" }), (name) => `id-${name}`)).toEqual({
    type: "showdown",
    board: BOARD,
    dead: 2000,
    seats: [{ name: "id-Ann", cards: "AS AH", bet: 1000, ante: 0, folded: false }],
  });
});

test("a seat pays the table's ante unless it has its own, even one of 0", () => {
  const hand = aHand([{ ante: " " }, { ante: "10" }, { ante: "0" }], { ante: "5" });
  expect(commandFor(hand, String).seats.map(({ ante }) => ante)).toEqual([5, 10, 0]);
});

test("an ante that all paid comes back as the table's", () => {
  expect(handIn(booked([5, 5]))).toEqual(aHand([ANN, BEA], { ante: "5" }));
});

test("a short ante comes back as the seat's own, beside the table's", () => {
  expect(handIn(booked([5, 2]))).toEqual(aHand([ANN, { ...BEA, ante: "2" }], { ante: "5" }));
});

test("antes that differ come back as each seat's own", () => {
  expect(handIn(booked([0, 10]))).toEqual(aHand([ANN, { ...BEA, ante: "10" }]));
});

test("a booked hand is recognised in any order and spelling", () => {
  const seats = [BEA, { name: " ann", cards: "a♥ as", bet: "1,000" }];
  expect(isBookedIn(booked(), aHand(seats, { board: "KC JS 9H 7D 2C" }))).toBe(true);
});

test("an unnamed seat may be anyone's", () => {
  expect(isBookedIn(booked(), aHand([{ ...ANN, name: "" }, BEA]))).toBe(true);
});

test("a folded seat's cards do not tell hands apart", () => {
  expect(isBookedIn(booked([0, 0], true), aHand([ANN, { ...BEA, folded: true }]))).toBe(true);
});

test.each([
  ["another board", aHand([ANN, BEA], { board: "2C 7D 9H JS KD" })],
  ["another player", aHand([ANN, { ...BEA, name: "Cy" }])],
  ["another bet", aHand([ANN, { ...BEA, bet: "51" }])],
  ["another card", aHand([ANN, { ...BEA, cards: "TS TD" }])],
  ["a fold", aHand([ANN, { ...BEA, folded: true }])],
  ["a seat fewer", aHand([ANN])],
])("%s makes it another hand", (_, hand) => {
  expect(isBookedIn(booked(), hand)).toBe(false);
});

test("only a showdown books a hand", () => {
  expect(isBookedIn({ ...booked(), type: "Renamed" }, aHand([ANN, BEA]))).toBe(false);
});
