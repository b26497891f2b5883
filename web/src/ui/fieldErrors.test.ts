import { expect, test } from "vitest";
import { Problem } from "../api/client";
import { errorsByField, refusalOf } from "./fieldErrors";

const at = (path: (string | number)[], code = "not_a_card", params = {}) => ({
  path,
  code,
  detail: "",
  params,
});
const refusal = (...errors: Problem["errors"]) => new Problem(422, "", "refused", {}, errors);

test("an error that names no field belongs to the form", () => {
  for (const error of [new Error("offline"), refusal()]) {
    expect(errorsByField(error, ["board"])).toEqual({ form: error });
  }
});

test("an error goes to the field at its path, with its parameters", () => {
  const error = refusal(at(["seats", 1, "cards"], "not_a_card", { card: "1S" }));
  const errors = errorsByField(error, ["seats.0.cards", "seats.1.cards"]);
  expect(Object.keys(errors)).toEqual(["seats.1.cards"]);
  expect(errors["seats.1.cards"]).toMatchObject({ code: "not_a_card", params: { card: "1S" } });
});

test("an error in a part of a field goes to that field", () => {
  expect(Object.keys(errorsByField(refusal(at(["board", 2])), ["board"]))).toEqual(["board"]);
});

test("a field does not take the error of one whose name merely starts like its own", () => {
  expect(Object.keys(errorsByField(refusal(at(["seats", 10])), ["seats.1"]))).toEqual(["form"]);
});

test("a field shows only its first error", () => {
  const error = refusal(at(["board"], "card_repeated"), at(["board"], "not_a_card"));
  expect(errorsByField(error, ["board"]).board).toMatchObject({ code: "card_repeated" });
});

test("a code with no phrase becomes the general one, unless it is the whole refusal's", () => {
  const error = refusal(at(["board"], "unheard_of"), at(["dead"], "refused"));
  expect(errorsByField(error, ["board", "dead"])).toMatchObject({
    board: { code: "invalid_field" },
    dead: { code: "refused" },
  });
});

test("the page's own refusal reaches each field that it names", () => {
  const errors = errorsByField(refusalOf("own", ["ante", "seats.0.bet"]), ["ante", "seats.0.bet"]);
  expect(errors).toMatchObject({ ante: { code: "own" }, "seats.0.bet": { code: "own" } });
});
