/** How screens write: each hands its write to the outbox, and a form also hears how it went. */

import { useEffect, useLayoutEffect, useState } from "react";
import { useLocation } from "wouter";
import { draftOf } from "../app/drafts";
import { useSharedValue } from "../app/sharedValues";
import { useIsLate } from "../app/Unsent";
import { shownTitle } from "../ui/Page";
import { cache } from "./cache";
import { Problem } from "./client";
import {
  discard,
  enqueue,
  problemIn,
  queueOf,
  release,
  replies,
  setbacks,
  useQueue,
} from "./outbox";
import { call, type Request } from "./sending";
import type { Command, Game, Schemas } from "./types";

/** A reply that has waited longer for its form is old news. */
const NEWS_FOR_MS = 15_000;
const LOCKED_AFTER_MS = 1_000;

export type Writing = {
  busy: boolean;
  /** Whether its write is taking so long that somebody could type over it, and lose that. */
  isLate?: boolean;
  error?: Error;
  /** Shows a refusal of the page's own, or with none, clears a refusal that no longer applies. */
  refuse: (error?: Error) => void;
};

export type Reactions<Reply> = {
  /** Tidies the form's draft. It runs once the write is stored, however much later that is. */
  onStored?: (reply: Reply, request: Request) => void;
  /** Shows the reply or moves on. It runs only if the user is still on the form's screen. */
  onSeen?: (reply: Reply, request: Request) => void;
};

type Sent = { key: string; path: string; request: Request };

/** Each form's reactions. They outlast it, since a write that is stored often makes its form go. */
const reactions = new Map<string, Reactions<never>>();

/** The write that a form of this tab waits for. */
const sentBy = (form: string) => draftOf<Sent>(`sent:${form}`);
const thisScreen = () => ({ title: shownTitle.get(), path: location.pathname });

function react(form: string) {
  const sent = sentBy(form).get();
  const stored = sent && replies.of(sent.key);
  if (!stored) return;
  sentBy(form).set(null);
  replies.put(sent.key, undefined);
  const { onStored, onSeen } = reactions.get(form) ?? {};
  onStored?.(stored.reply as never, sent.request);
  if (sent.path === location.pathname && Date.now() - stored.at < NEWS_FOR_MS)
    onSeen?.(stored.reply as never, sent.request);
}

replies.subscribe(() => [...reactions.keys()].forEach(react));

/**
 * One form's writes, one at a time, by way of the queue that has this `name`.
 *
 * A refusal that comes while the form is shown is the form's to tell. Any other stays in the outbox.
 */
export function useWrite<Reply>(form: string, whenStored: Reactions<Reply> = {}, name = form) {
  const sent = useSharedValue(sentBy(form));
  const [{ writes, hold }, setback] = [useQueue(name), useSharedValue(setbacks)[name]];
  const [refusal, refuse] = useState<Error>();
  const place = writes.findIndex(({ key }) => key === sent?.key);
  const isTurnedDown = place === 0 && writes.length === 1 && hold && hold.why !== "failed";
  const [toldElsewhere] = useState(isTurnedDown && sent?.key);
  const busy = place >= 0 && !isTurnedDown && !(place === 0 && hold?.why === "failed");

  useLayoutEffect(() => {
    reactions.set(form, whenStored);
    react(form);
    if (!isTurnedDown || toldElsewhere === sent?.key) return;
    refuse(problemIn(hold));
    discard(name);
  });

  /** `shown` is the version of the game that a command is meant for. */
  function write(request: Request, words: string, shown?: number, isTied?: boolean) {
    const now = queueOf(name);
    const at = now.writes.findIndex(({ key }) => key === sentBy(form).get()?.key);
    if (at === 0 && now.hold?.why === "failed") return release(name);
    if (at >= 0 && !(now.hold && now.writes.length === 1)) return;
    if (at >= 0) discard(name);
    const key = enqueue(name, { ...request, words, isAwaited: true, isTied }, shown, thisScreen());
    sentBy(form).set({ key, path: location.pathname, request });
    refuse(undefined);
  }

  return {
    busy,
    isLate: useIsLate(useQueue(name), LOCKED_AFTER_MS) && busy,
    error: busy ? (hold ? new Problem(409, "", "waits_its_turn") : setback) : refusal,
    write,
    othersWait: writes.some(({ key }) => key !== sent?.key),
    // That somebody else came first holds whatever is typed afterwards.
    refuse: (error?: Error) => refuse((shown) => error ?? (isConflict(shown) ? shown : undefined)),
  };
}

const isConflict = (error?: Error) => error instanceof Problem && error.code === "version_conflict";

type CommandOptions = Reactions<Game> & {
  /** Whether the command rests on figures that would lack any writes that wait. */
  needsAllSent?: boolean;
};

/** A form's command is meant for the game as it was shown, and is refused if that has changed. */
export function useCommand({ id, version }: Game, form: string, options: CommandOptions = {}) {
  const writing = useWrite(`${form}:${id}`, options, id);
  const mustWait = Boolean(options.needsAllSent) && writing.othersWait;
  useEffect(() => writing.refuse(), [version]);
  return {
    ...writing,
    busy: writing.busy || mustWait,
    write(command: Command | Command[], words: string) {
      if (!mustWait) writing.write({ command }, words, version, options.needsAllSent);
    },
  };
}

/** Queues a button's command, which may be pressed again at once. The outbox tells of trouble. */
export function tap({ id, version }: Game, command: Command, words: string, isTied?: boolean) {
  // A screen shows a reply a moment after it has come, and a quick thumb must not conflict with it.
  const latest = cache.getQueryData<Game>(["game", id])?.version ?? version;
  enqueue(id, { command, words, isTied }, latest, thisScreen());
}

export const opening = (body: Schemas["Opening"]) => call("post", "/api/v1/games", { body });

/** Opens a game and goes to it, or to one of its tabs. */
export function useOpening(form: string, tab = "", onStored?: () => void) {
  const [, navigate] = useLocation();
  const writing = useWrite<Game>(form, {
    onStored,
    onSeen: ({ id }) => navigate(`/games/${id}${tab}`),
  });
  const write = (body: Schemas["Opening"]) => writing.write(opening(body), shownTitle.get());
  return { ...writing, write };
}
