import { expect, test, vi } from "vitest";
import { readEvents } from "./reads";
import { renamedFor } from "./renames";
import type { Schemas } from "./types";

vi.mock("./reads", () => ({ readEvents: vi.fn() }));

type Made = [type: string, data: object];

const boughtIn = (name: string, id?: string): Made => ["BoughtIn", { player: { name, id } }];
const renamed = (old: string, name: string, more = {}): Made => [
  "Renamed",
  { old, new: { name }, ...more },
];
const undone = (to: number): Made => ["Undone", { to }];

/** The names of a hand that was typed after the first events, and is sent after the others. */
async function sent(names: string[], before: Made[], after: Made[]) {
  const events = [...before, ...after].map(
    ([type, data], at) => ({ type, data, version: at + 1 }) as Schemas["StoredEvent"],
  );
  vi.mocked(readEvents).mockImplementation(async (_, first, last) => events.slice(first - 1, last));
  const command = { seats: names.map((name) => ({ name })) };
  const { seats } = await renamedFor(command, "g", before.length, events.length);
  return seats.map(({ name }) => name);
}

const SEATED = [boughtIn("Jhon"), boughtIn("Bea")];

test("a name follows the renames that stand", async () => {
  const later = [renamed("Jhon", "Jon"), renamed("Jon", "John"), renamed("John", "X"), undone(4)];
  expect(await sent(["jhon", "Bea"], SEATED, later)).toEqual(["John", "Bea"]);
});

test("a name becomes the id of the registered player that it was renamed to", async () => {
  const later = [renamed("Jhon", "John", { new: { name: "John", id: "p-1" } })];
  expect(await sent(["Jhon"], SEATED, later)).toEqual(["p-1"]);
});

test.each([
  ["p-1", "Rita"],
  ["Rita", "p-1"],
  ["p-1", "p-1"],
])("a registered player who was entered as %s follows the rename of %s", async (typed, old) => {
  const later = [renamed(old, "Rosa")];
  expect(await sent([typed], [boughtIn("Rita", "p-1")], later)).toEqual(["Rosa"]);
});

test("registered namesakes follow only their own renames, and undos of those", async () => {
  const [sams, first] = [["p-1", "p-2"], boughtIn("Sam", "p-1")];
  const both = [first, boughtIn("Sam", "p-2")];
  expect(await sent(sams, both, [renamed("p-1", "Samuel")])).toEqual(["Samuel", "p-2"]);
  const slip = renamed("Sammy", "Sam", { new: { name: "Sam", id: "p-2" } });
  expect(await sent(sams, [first, boughtIn("Sammy"), slip], [undone(2)])).toEqual(["p-1", "Sammy"]);
});

test("a name goes back when its rename is undone, and on with the next", async () => {
  const before = [...SEATED, renamed("Jhon", "Jon")];
  expect(await sent(["Jon"], before, [undone(2)])).toEqual(["Jhon"]);
  expect(await sent(["Jon"], before, [undone(2), renamed("Jhon", "John")])).toEqual(["John"]);
});

test("a player keeps their name when somebody who was joined to them is parted again", async () => {
  expect(await sent(["Bea"], [...SEATED, renamed("Jhon", "Bea")], [undone(2)])).toEqual(["Bea"]);
});

test("an earlier rename leaves a newcomer of the old name alone", async () => {
  const before = [...SEATED, renamed("Jhon", "John"), boughtIn("Cy")];
  expect(await sent(["Jhon"], before, [undone(3)])).toEqual(["Jhon"]);
});

test("the rename of one namesake does not take the other's name", async () => {
  expect(await sent(["Bea"], SEATED, [renamed("Bea", "Bee", { which: 2 })])).toEqual(["Bea"]);
});

test("a command that names nobody costs no request", async () => {
  vi.mocked(readEvents).mockClear();
  const command = { type: "server", side: 1, player: 2 };
  expect(await renamedFor(command, "g", 1, 9)).toBe(command);
  expect(readEvents).not.toHaveBeenCalled();
});
