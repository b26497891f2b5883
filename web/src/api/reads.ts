import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { authorization } from "./credentials";
import type { Game, Schemas } from "./types";

async function readGame(id: string, signal: AbortSignal, at?: number) {
  const params = { path: { id }, query: { at } };
  return (await bodyOf(api.GET("/api/v1/games/{id}", { params, signal }))) as Game;
}

export function useGame(id: string) {
  return useQuery({
    queryKey: ["game", id],
    queryFn: ({ signal }) => readGame(id, signal),
    // A live stream can die without an error, as when a phone moves between access points.
    refetchInterval: 20_000,
  });
}

/** Up to `count` events, of which `last` is the latest. */
export function useEvents(id: string, last: number, count: number) {
  const cursor = Math.max(last - count, 0);
  const params = { path: { id }, query: { cursor, limit: last - cursor } };
  return useQuery({
    queryKey: ["events", params],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/v1/games/{id}/events", { params, signal })),
    placeholderData: keepPreviousData,
  });
}

export function useGameAt(id: string, version: number) {
  return useQuery({
    queryKey: ["past", id, version],
    queryFn: ({ signal }) => readGame(id, signal, version),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Whether this browser may open games or, given one, score it. */
export function useAccess(game?: string) {
  return useQuery({
    queryKey: ["access", game],
    queryFn: () =>
      bodyOf(
        api.GET("/api/v1/access", { params: { query: { game } }, headers: authorization(game) }),
      ),
  });
}

async function readPlayers(cursor?: string): Promise<Schemas["RegisteredPlayer"][]> {
  const page = await bodyOf(api.GET("/api/v1/players", { params: { query: { cursor } } }));
  return page.next ? [...page.items, ...(await readPlayers(page.next))] : page.items;
}

export const playersQuery = { queryKey: ["players"], queryFn: () => readPlayers() };

export const usePlayers = () => useQuery(playersQuery);
