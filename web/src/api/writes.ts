import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { rememberGame } from "./cache";
import { api, bodyOf, isRefusal, randomText } from "./client";
import { authorization } from "./credentials";
import type { Command, Game, Schemas } from "./types";

const PATIENCE_MS = 8_000;
const ATTEMPTS = 3;

/** A resend counts once only if the command, the key and the expected version are all the same. */
export async function sendCommand(id: string, body: Command, key: string, expected?: number) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  const request = api.POST("/api/v1/games/{id}/commands", {
    params: {
      path: { id },
      query: { expected_version: expected },
      header: { "Idempotency-Key": key },
    },
    headers: authorization(id),
    body,
    signal: abort.signal,
  });
  const game = (await bodyOf(request).finally(() => clearTimeout(timer))) as Game;
  rememberGame(game);
  return game;
}

/** Tries again under the same idempotency key while the service does not answer. */
export async function once<Result>(write: (key: string) => Promise<Result>): Promise<Result> {
  const key = randomText();
  for (let attempt = 1; ; attempt++) {
    try {
      return await write(key);
    } catch (error) {
      if (isRefusal(error) || attempt === ATTEMPTS) throw error;
      await new Promise((resolve) => setTimeout(resolve, 500 * attempt));
    }
  }
}

export async function openGame(body: Schemas["Opening"]) {
  const game = (await once((key) =>
    bodyOf(
      api.POST("/api/v1/games", {
        params: { header: { "Idempotency-Key": key } },
        headers: authorization(),
        body,
      }),
    ),
  )) as Game;
  rememberGame(game);
  return game;
}

/** A command is meant for the game as it was shown, and is refused if that has changed. */
export function useCommand({ id, version }: Game) {
  return useMutation({
    mutationFn: (command: Command) => once((key) => sendCommand(id, command, key, version)),
  });
}

/** Opens a game and goes to it, or to one of its tabs. */
export function useOpening(tab = "") {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: openGame,
    onSuccess: (game) => navigate(`/games/${game.id}${tab}`),
  });
}
