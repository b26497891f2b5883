/**
 * The umpire's taps, kept in the browser until the service has confirmed each one.
 *
 * They go one at a time, each expecting the version that the one before produced. The key and the
 * expected version are stored before sending, so a resend from any tab, after any reload, is the
 * same request and counts once.
 */

import { cache } from "../api/cache";
import { isRefusal, randomText } from "../api/client";
import type { Command, Match } from "../api/types";
import { sendCommand } from "../api/writes";
import { PersistedByGame, useValueForGame } from "../app/sharedValues";
import { advance, confirmedHistories, startAt } from "./confirmedHistory";

const RESEND_MS = 1_500;
/** The refusals that another link would mend. Any other is about the tap itself. */
const NO_KEY = [
  "token_needed",
  "wrong_token",
  "key_needed",
  "wrong_key",
  "key_revoked",
  "foreign_request",
];

export type Tap = { key: string; command: Command };

/** Why sending has stopped until the umpire decides. */
export type Hold = {
  why: "moved" | "refused" | "denied";
  status: number;
  detail: string;
  code?: string;
  params?: Record<string, unknown>;
};

type Outbox = { taps: Tap[]; expected: number; hold?: Hold };

const EMPTY: Outbox = { taps: [], expected: 0 };
const outboxes = new PersistedByGame<Outbox>("outboxes");
const sending = new Set<string>();

const read = (id: string) => outboxes.of(id) ?? EMPTY;

function write(id: string, outbox: Outbox) {
  outboxes.put(id, outbox.taps.length ? outbox : undefined);
  send(id);
}

export const useOutbox = (id: string) => useValueForGame(outboxes, id) ?? EMPTY;

/** Returns the version that the next tap will expect. No tap may be waiting. */
export function catchUp(id: string): number {
  // From the cache and not from a component, which shows a reply a moment after it has come.
  const match = cache.getQueryData<Match>(["game", id]) ?? confirmedHistories.of(id)?.match;
  if (match) startAt(match);
  return match?.version ?? 0;
}

export function tap(id: string, command: Command) {
  const { taps, expected, hold } = read(id);
  const last = taps[taps.length - 1];
  // The first tap may have reached the service, unless that has turned it down. No other has.
  const isUnsent = taps.length > 1 || hold !== undefined;
  if (command.type === "undo" && last && isUnsent && last.command.type !== "undo") {
    return write(id, { taps: taps.slice(0, -1), expected, hold });
  }
  // One refused tap needs no decision: playing on drops it.
  if (!last || (hold?.why === "refused" && taps.length === 1)) {
    return write(id, { taps: [{ key: randomText(), command }], expected: catchUp(id) });
  }
  write(id, { taps: [...taps, { key: randomText(), command }], expected, hold });
}

/** Sends the taps that are held, on top of the game as it stands now. */
export function sendAnyway(id: string) {
  const { taps, expected, hold } = read(id);
  write(id, { taps, expected: hold?.why === "moved" ? catchUp(id) : expected });
}

export function skipTap(id: string) {
  const { taps, expected } = read(id);
  write(id, { taps: taps.slice(1), expected });
}

export const discardTaps = (id: string) => write(id, EMPTY);

export function sendAllTaps() {
  for (const [id] of outboxes.get()) send(id);
}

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
    settle((outbox) => {
      advance(expected, command, game as Match);
      return { taps: outbox.taps.slice(1), expected: game.version };
    });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { status, message: detail, code, params } = error;
    const why =
      code === "version_conflict" ? "moved" : NO_KEY.includes(code ?? "") ? "denied" : "refused";
    settle((outbox) =>
      // An undo that was meant for this tap would otherwise take back the one before.
      command.type !== "undo" && outbox.taps[1]?.command.type === "undo"
        ? { taps: outbox.taps.slice(2), expected }
        : { ...outbox, hold: { why, status, detail, code, params } },
    );
  }
}
