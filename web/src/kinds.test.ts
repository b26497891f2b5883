import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS, kindOf } from "./kinds";
import { plugin } from "./plugin/kind";

const SHARED = ["api", "app", "competition", "game", "home", "members", "players", "season", "ui"];
const TYPES = ["api/types.ts", "api/schema.d.ts"];

test("no shared part of the page names a kind of game", () => {
  const named = new RegExp(`"(${Object.keys(KINDS).join("|")})"`);
  const files = SHARED.flatMap((folder) =>
    readdirSync(`src/${folder}`).map((file) => `${folder}/${file}`),
  );
  const sources = files.filter((file) => !TYPES.includes(file) && !/\.(css|test\.ts)$/.test(file));
  expect(sources.length).toBeGreaterThan(50);
  expect(sources.filter((file) => named.test(readFileSync(`src/${file}`, "utf8")))).toEqual([]);
});

test.each(["darts", "unknown", "constructor"])(
  "a game of %s has the screens of a plug-in",
  (kind) => {
    expect(kindOf({ kind })).toBe(plugin);
  },
);
