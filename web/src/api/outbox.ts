/**
 * The outbox holds every write in the browser until the service has answered it.
 *
 * Each game has one queue, and so has a competition or a form that is about neither. A queue's
 * writes go one at a time, and a command expects the version that the one before produced. The key
 * and that version are stored before sending, so a resend from any screen or tab, after any reload,
 * is the same request and counts once.
 */

import { PersistedByGame, SharedValue, useValueForGame } from "../app/sharedValues";
import { isRefusal, Problem, randomText } from "./client";
import { type Request, send } from "./sending";
import type { Command, Game } from "./types";

export const RESEND_MS = 1_000;
/** How often a request is sent that makes the service fail, before somebody is asked. */
const MOST_FAILURES = 3;
/** The refusals that another link would mend. Any other is about the write itself. */
const NO_KEY = [
  "token_needed",
  "wrong_token",
  "key_needed",
  "wrong_key",
  "key_revoked",
  "foreign_request",
];

export type Write = Request & {
  key: string;
  /** What it does, for whoever is told that it waits. */
  words: string;
  at: number;
  /** The version of the game that was on screen, whose names it has. */
  shown?: number;
  /** Whether a form waits for its reply. */
  isAwaited?: boolean;
  /** Whether it would mean something else once another scorer has moved the game on. */
  isTied?: boolean;
};

/** Why a queue has stopped until somebody decides. Only a write that `failed` may be stored. */
export type Hold = Pick<Problem, "status" | "code" | "params" | "errors"> & {
  why: "moved" | "refused" | "denied" | "failed";
  detail: string;
};

/** The screen on which a queue's latest write was made. */
export type Screen = { title: string; path: string };
export type Queue = { writes: Write[]; expected?: number; hold?: Hold; screen?: Screen };

const EMPTY: Queue = { writes: [] };

export const queues = new PersistedByGame<Queue>("queues");
/** By their keys, the replies to awaited writes, until their forms have taken them. */
export const replies = new PersistedByGame<{ reply: unknown; at: number }>("replies", 20);
/** By queue, why the latest attempt has to be repeated. */
export const setbacks = new SharedValue<Record<string, Error | undefined>>({});
/** The latest command that this tab has had stored, with the version that it built on. */
export const lastStored = new SharedValue<
  { write: Write; expected?: number; game: Game } | undefined
>(undefined);

const [underWay, failures] = [new Set<string>(), new Map<string, number>()];

export const queueOf = (name: string) => queues.of(name) ?? EMPTY;
export const useQueue = (name: string) => useValueForGame(queues, name) ?? EMPTY;

export const problemIn = ({ status, detail, code, params, errors }: Hold) =>
  new Problem(status, detail, code, params, errors);

export const isUndo = (write?: Request) => (write?.command as Command | undefined)?.type === "undo";

/** Whether writes that another scorer has overtaken can still be added as they were meant. */
export const mayBeAdded = ({ writes }: Queue) => !writes.some((it) => it.isTied || isUndo(it));

function change(name: string, queue: Queue) {
  queues.put(name, queue.writes.length ? queue : undefined);
  work(name);
}

type Wanted = Request & Pick<Write, "words" | "isAwaited" | "isTied">;

/** Queues a write and returns its key. `shown` is the version of the game that it is meant for. */
export function enqueue(name: string, wanted: Wanted, shown?: number, screen?: Screen): string {
  const [queue, write] = [queueOf(name), { ...wanted, key: randomText(), at: Date.now(), shown }];
  const { writes, hold } = queue;
  const last = writes[writes.length - 1];
  // The first write may have reached the service, unless that has turned it down. No other has.
  const isUnsent = writes.length > 1 || (hold && hold.why !== "failed");
  // One refused tap needs no decision: playing on drops it.
  const isPassed = hold?.why === "refused" && writes.length === 1 && !last?.isAwaited;
  if (isUndo(write) && isUnsent && !isUndo(last))
    change(name, { ...queue, writes: writes.slice(0, -1) });
  else if (!last || isPassed) change(name, { writes: [write], expected: shown, screen });
  else change(name, { ...queue, writes: [...writes, write], screen });
  return write.key;
}

/** Lets a held queue go on. Its commands then build on `version`, if one is given. */
export function release(name: string, version = queueOf(name).expected) {
  change(name, { ...queueOf(name), expected: version, hold: undefined });
}

export function skipFirst(name: string) {
  const queue = queueOf(name);
  change(name, { ...queue, writes: queue.writes.slice(1), hold: undefined });
}

export const discard = (name: string) => change(name, EMPTY);

/** Sends whatever has waited. A write that is newer is still in the hands of its own tab. */
export function resend() {
  for (const [name, { writes }] of queues.get())
    if (Date.now() - (writes[0]?.at ?? 0) >= RESEND_MS) work(name);
}

/** Takes over the taps that an earlier version's pad has left waiting. */
export function adoptEarlierTaps() {
  type Taps = { taps: { key: string; command: Command }[]; expected: number };
  const earlier = new PersistedByGame<Taps>("outboxes");
  for (const [game, { taps, expected }] of earlier.get()) {
    const writes = taps.map((tap) => ({ ...tap, words: tap.command.type ?? "", at: 0 }));
    queues.put(game, { writes, expected });
    earlier.put(game, undefined);
  }
}

async function work(name: string) {
  if (underWay.has(name)) return;
  underWay.add(name);
  const note = (error?: Error) => setbacks.set({ ...setbacks.get(), [name]: error });
  try {
    while (queueOf(name).writes.length && !queueOf(name).hold) await sendFirst(name);
    note();
  } catch (error) {
    note(error as Error);
  } finally {
    underWay.delete(name);
  }
}

async function sendFirst(name: string) {
  const { writes, expected } = queueOf(name);
  const write = writes[0] as Write;
  // Another tab may have dealt with this write in the meantime.
  const isStillFirst = () => queueOf(name).writes[0]?.key === write.key;
  try {
    const reply = await send(write, name, expected);
    if (!isStillFirst()) return;
    const game = write.command && (reply as Game);
    if (game) lastStored.set({ write, expected, game });
    if (write.isAwaited) replies.put(write.key, { reply, at: Date.now() });
    const queue = queueOf(name);
    change(name, { ...queue, writes: queue.writes.slice(1), expected: game?.version });
  } catch (error) {
    const hold = holdFor(write, error);
    if (!hold) throw error;
    if (!isStillFirst()) return;
    const queue = queueOf(name);
    // An undo that was meant for this write would otherwise take back the one before.
    const isTakenBack = hold.why !== "failed" && !isUndo(write) && isUndo(queue.writes[1]);
    change(name, isTakenBack ? { ...queue, writes: queue.writes.slice(2) } : { ...queue, hold });
  }
}

/** Nothing, if trying again may mend it. */
function holdFor({ key, command }: Write, error: unknown): Hold | undefined {
  if (!(error instanceof Problem)) return undefined;
  const { status, message: detail, code = "", params, errors } = error;
  const held = (why: Hold["why"]) => ({ why, status, detail, code, params, errors });
  if (isRefusal(error)) {
    if (command && code === "version_conflict") return held("moved");
    return held(NO_KEY.includes(code) ? "denied" : "refused");
  }
  if (status !== 500) return undefined;
  failures.set(key, (failures.get(key) ?? 0) + 1);
  return (failures.get(key) ?? 0) >= MOST_FAILURES ? held("failed") : undefined;
}
