/** Every write, so that one intention counts once however often it has to be sent. */

import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { draftOf } from "../app/drafts";
import { rememberGame } from "./cache";
import { api, bodyOf, isRefusal, pause, problemOf, randomText } from "./client";
import { authorization } from "./credentials";
import type { Command, Game, Schemas } from "./types";

const ATTEMPTS = 3;
const POLL_JOB_MS = 200;

/** It is kept until its outcome is known. The same request is meanwhile the same intention. */
type Intention<Request> = { request: Request; key: string; version?: number };

type Send<Request, Result> = (request: Request, key: string, version?: number) => Promise<Result>;

export type Writing = {
  busy: boolean;
  error?: Error;
  /** Shows a refusal of the page's own, or with none, clears a refusal that no longer applies. */
  refuse: (error?: Error) => void;
};

const underWay = new Set<string>();

/** `write` resolves to the result, or to nothing if there is an `error`. */
export function useWrite<Request, Result>(
  subject: string,
  send: Send<Request, Result>,
  version?: number,
) {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const kept = draftOf<Intention<Request>>(`intention:${subject}`);

  async function write(request: Request): Promise<Result | undefined> {
    if (underWay.has(subject)) return;
    const earlier = kept.get();
    const isRepeat = earlier && JSON.stringify(earlier.request) === JSON.stringify(request);
    const intention = isRepeat ? earlier : { request, key: randomText(), version };
    kept.set(intention);
    underWay.add(subject);
    setState({ busy: true });
    try {
      const result = await persistently(() => send(request, intention.key, intention.version));
      kept.set(null);
      setState({ busy: false });
      return result;
    } catch (error) {
      if (isRefusal(error)) kept.set(null);
      setState({ busy: false, error: error as Error });
    } finally {
      underWay.delete(subject);
    }
  }

  const refuse = (error?: Error) =>
    setState((now) => (error || isRefusal(now.error) ? { ...now, error } : now));
  return { ...state, write, refuse };
}

async function persistently<Result>(send: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (isRefusal(error) || attempt === ATTEMPTS) throw error;
      await pause(500 * attempt);
    }
  }
}

/** The parts of a request that say who sends it, and that make a resend count once. */
export const signed = (key: string, game?: string) => ({
  headers: { ...authorization(game), "Idempotency-Key": key },
});

/** A resend counts once only if the command, the key and the expected version are all the same. */
export async function sendCommand(
  id: string,
  body: Command | Command[],
  key: string,
  expected?: number,
) {
  const params = { path: { id }, query: { expected_version: expected } };
  try {
    const request = api.POST("/api/v1/games/{id}/commands", { params, body, ...signed(key, id) });
    return remembered(await bodyOf(request));
  } catch (error) {
    // Whoever is told that the game has moved on must see where to.
    if (isRefusal(error) && error.code === "version_conflict") {
      const query = { min_version: Number(error.params.current) };
      remembered(await bodyOf(api.GET("/api/v1/games/{id}", { params: { path: { id }, query } })));
    }
    throw error;
  }
}

export async function openGame(body: Schemas["Opening"], key: string) {
  return remembered(await bodyOf(api.POST("/api/v1/games", { body, ...signed(key) })));
}

function remembered(game: unknown) {
  rememberGame(game as Game);
  return game as Game;
}

export async function runJob<Result>(body: Schemas["JobRequest"], key: string): Promise<Result> {
  let job = await bodyOf(api.POST("/api/v1/jobs", { body, ...signed(key) }));
  while (job.status !== "finished") {
    // However it failed, the outcome is known, and the same key would only give it again.
    if (job.status === "failed") throw problemOf({ ...job.problem, status: 409 });
    await pause(POLL_JOB_MS);
    job = await bodyOf(api.GET("/api/v1/jobs/{id}", { params: { path: { id: job.id } } }));
  }
  return job.result as Result;
}

/**
 * A command is meant for the game as it was shown, and is refused if that has changed.
 *
 * Its refusal goes once the game moves on. `complete` adds what need not be the same in a repeat.
 */
export function useCommand(
  { id, version }: Game,
  complete?: (command: Command, key: string) => Command,
) {
  const writing = useWrite(
    `game:${id}`,
    (body: Command | Command[], key, expected) => {
      const whole = complete && !Array.isArray(body) ? complete(body, key) : body;
      return sendCommand(id, whole, key, expected);
    },
    version,
  );
  const { error, refuse } = writing;
  const conflictAt = isRefusal(error) ? error.params.current : undefined;
  useEffect(() => {
    if (version !== conflictAt) refuse();
  }, [version]);
  return writing;
}

/** Opens a game and goes to it, or to one of its tabs. */
export function useOpening(form: string, tab = "", onOpened?: () => void) {
  const [, navigate] = useLocation();
  const opening = useWrite(form, openGame);

  async function write(body: Schemas["Opening"]) {
    const game = await opening.write(body);
    if (!game) return;
    navigate(`/games/${game.id}${tab}`);
    onOpened?.();
  }

  return { ...opening, write };
}
