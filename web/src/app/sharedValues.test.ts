import { expect, test } from "vitest";
import { PersistedByGame, PersistedValue, SharedValue } from "./sharedValues";

test("a listener hears of each change until it unsubscribes", () => {
  const [value, heard] = [new SharedValue(0), [] as number[]];
  const unsubscribe = value.subscribe(() => heard.push(value.get()));
  value.set(1);
  unsubscribe();
  value.set(2);
  expect(heard).toEqual([1]);
});

test("a persisted value outlives a reload, as JSON under the page's prefix", () => {
  new PersistedValue("theme", "auto").set("dark");
  expect(window.localStorage.getItem("scorelog:theme")).toBe('"dark"');
  expect(new PersistedValue("theme", "auto").get()).toBe("dark");
});

test("stored text that is no JSON leaves the default standing", () => {
  window.localStorage.setItem("scorelog:theme", "{");
  expect(new PersistedValue("theme", "auto").get()).toBe("auto");
});

test("when storage is full, the new value in memory wins over the stored one", () => {
  const theme = new PersistedValue("theme", "auto");
  theme.set("light");
  window.localStorage.setItem = () => {
    throw new Error("full");
  };
  theme.set("dark");
  expect(theme.get()).toBe("dark");
});

test("past the limit, the game that was set longest ago is dropped", () => {
  const seats = new PersistedByGame<number>("seats", 2);
  for (const [seat, game] of ["a", "b", "a", "c"].entries()) seats.put(game, seat);
  expect(["a", "b", "c"].map((game) => seats.of(game))).toEqual([2, undefined, 3]);
});
