/** Every write, so that one intention counts once however often it has to be sent. */

import { useEffect, useState } from "react";
import { useLocation } from "wouter";
import { draftOf } from "../app/drafts";
import { useSharedValue } from "../app/sharedValues";
import { rememberGame } from "./cache";
import { api, bodyOf, isRefusal, Problem, pause, problemOf, randomText } from "./client";
import { authorization } from "./credentials";
import type { Command, Game, Schemas } from "./types";

const RESEND_MS = 1_000;
const POLL_JOB_MS = 200;

/** It is kept, also across a reload, until its outcome is known. */
type Intention<Request> = { request: Request; key: string; version?: number };

type Send<Request, Result> = (request: Request, key: string, version?: number) => Promise<Result>;

export type Writing = {
  busy: boolean;
  error?: Error;
  /** Shows a refusal of the page's own, or with none, clears a refusal that no longer applies. */
  refuse: (error?: Error) => void;
};

const underWay = new Set<string>();

/** Whether sending the request again is of no use. */
const isFinal = (error: unknown) =>
  error instanceof Problem && (error.status === 500 || isRefusal(error));

/**
 * One form's writes. A request is resent until it is answered, and no other is taken meanwhile.
 *
 * `onDone` may run after a reload, so it is given the request that was sent.
 */
export function useWrite<Request, Result>(
  form: string,
  send: Send<Request, Result>,
  onDone?: (result: Result, request: Request) => void,
  version?: number,
) {
  const pending = draftOf<Intention<Request>>(`intention:${form}`);
  const [busy, [error, setError]] = [useSharedValue(pending) !== null, useState<Error>()];

  async function attempt() {
    const intention = pending.get();
    if (!intention || underWay.has(form)) return;
    underWay.add(form);
    try {
      const result = await send(intention.request, intention.key, intention.version);
      pending.set(null);
      setError(undefined);
      onDone?.(result, intention.request);
    } catch (failure) {
      if (isFinal(failure)) pending.set(null);
      // The same error again would move the focus again.
      setError((shown) => (shown && !isFinal(failure) ? shown : (failure as Error)));
    } finally {
      underWay.delete(form);
    }
  }

  useEffect(() => {
    if (!busy) return;
    attempt();
    const timer = setInterval(attempt, RESEND_MS);
    return () => clearInterval(timer);
  }, [form, busy, version]);

  function write(request: Request) {
    if (pending.get()) return;
    pending.set({ request, key: randomText(), version });
    setError(undefined);
    attempt();
  }

  function refuse(refusal?: Error) {
    if (!pending.get()) setError(refusal);
  }

  return { busy, error, write, refuse };
}

/** Returns a write's `headers` option, which says who sends it and makes a resend count once. */
export const writeHeaders = (key: string, game?: string) => ({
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
    // A hidden page may be one that is being closed.
    const options = { params, body, keepalive: document.hidden, ...writeHeaders(key, id) };
    const request = api.POST("/api/v1/games/{id}/commands", options);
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
  return remembered(await bodyOf(api.POST("/api/v1/games", { body, ...writeHeaders(key) })));
}

function remembered(game: unknown) {
  rememberGame(game as Game);
  return game as Game;
}

export async function runJob<Result>(body: Schemas["JobRequest"], key: string): Promise<Result> {
  let job = await bodyOf(api.POST("/api/v1/jobs", { body, ...writeHeaders(key) }));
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
 * Its refusal goes once the game moves on.
 */
export function useCommand({ id, version }: Game, form: string, onDone?: (game: Game) => void) {
  const writing = useWrite(
    `${form}:${id}`,
    (body: Command | Command[], key, expected) => sendCommand(id, body, key, expected),
    onDone,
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
  return useWrite(form, openGame, (game) => {
    navigate(`/games/${game.id}${tab}`);
    onOpened?.();
  });
}
