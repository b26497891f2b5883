/**
 * The umpire's taps, kept in the browser until the service has confirmed each one.
 *
 * They go one at a time, each expecting the version that the one before produced. The key and the
 * expected version are stored before sending, so a resend from any tab, after any reload, is the
 * same request and counts once.
 */

import { cache, rememberGame } from "../api/cache";
import { api, bodyOf, isRefusal, type Problem, randomText } from "../api/client";
import type { Command, Game } from "../api/types";
import { sendCommand } from "../api/writes";
import { Kept, useKept } from "../app/kept";

const RESEND_MS = 1_500;

export type Tap = { key: string; command: Command };

/** Why sending has stopped until the umpire decides. */
export type Hold = { why: "moved" | "refused" | "denied"; status: number; detail: string };

type Outbox = { taps: Tap[]; expected: number; hold?: Hold };

const EMPTY: Outbox = { taps: [], expected: 0 };
const outboxes = new Kept<[game: string, outbox: Outbox][]>("outboxes", []);
const sending = new Set<string>();

const read = (id: string) => new Map(outboxes.get()).get(id) ?? EMPTY;

function write(id: string, outbox: Outbox) {
  const others = outboxes.get().filter(([game]) => game !== id);
  outboxes.set(outbox.taps.length ? [...others, [id, outbox]] : others);
  send(id);
}

export const useOutbox = (id: string) => new Map(useKept(outboxes)).get(id) ?? EMPTY;

export function tap(id: string, command: Command) {
  // One refused tap, such as an undo with nothing to undo, needs no decision: playing on drops it.
  if (read(id).hold?.why === "refused" && read(id).taps.length === 1) discardTaps(id);
  const outbox = read(id);
  write(id, {
    ...outbox,
    taps: [...outbox.taps, { key: randomText(), command }],
    expected: outbox.taps.length ? outbox.expected : latestVersion(id),
  });
}

/** Sends the taps that are held, on top of the game as it stands now. */
export function sendAnyway(id: string) {
  const { taps, expected, hold } = read(id);
  write(id, { taps, expected: hold?.why === "moved" ? latestVersion(id) : expected });
}

export function skipTap(id: string) {
  const { taps, expected } = read(id);
  write(id, { taps: taps.slice(1), expected });
}

export const discardTaps = (id: string) => write(id, EMPTY);

export function sendAllTaps() {
  for (const [id] of outboxes.get()) send(id);
}

// From the cache and not from a component, which shows a reply a moment after it has come.
const latestVersion = (id: string) => cache.getQueryData<Game>(["game", id])?.version ?? 0;

async function send(id: string) {
  if (sending.has(id)) return;
  sending.add(id);
  try {
    while (read(id).taps.length && !read(id).hold) await sendFirst(id);
  } catch {
    setTimeout(() => send(id), RESEND_MS);
  } finally {
    sending.delete(id);
  }
}

async function sendFirst(id: string) {
  const { taps, expected } = read(id);
  const { key, command } = taps[0] as Tap;
  // Another tab may have dealt with this tap in the meantime.
  const settle = (change: (outbox: Outbox) => Outbox) => {
    if (read(id).taps[0]?.key === key) write(id, change(read(id)));
  };
  try {
    const game = await sendCommand(id, command, key, expected);
    settle((outbox) => ({ taps: outbox.taps.slice(1), expected: game.version }));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const why = await causeOf(error, id);
    settle((outbox) => ({ ...outbox, hold: { why, status: error.status, detail: error.message } }));
  }
}

/** After a conflict the pad first shows the game as it now stands. */
async function causeOf(refusal: Problem, id: string): Promise<Hold["why"]> {
  if (refusal.status === 401 || refusal.status === 403) return "denied";
  if (refusal.code !== "version_conflict") return "refused";
  const params = { path: { id }, query: { min_version: Number(refusal.params.current) } };
  rememberGame((await bodyOf(api.GET("/api/v1/games/{id}", { params }))) as Game);
  return "moved";
}
