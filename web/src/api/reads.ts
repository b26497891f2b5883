import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FOR_GOOD } from "./cache";
import { api, bodyOf } from "./client";
import { checkAccess } from "./credentials";
import type { operations } from "./schema";
import type { Game, Schemas } from "./types";

const MOST_A_PAGE = 1_000;

export async function readGame(id: string, signal?: AbortSignal, at?: number) {
  const params = { path: { id }, query: { at } };
  return (await bodyOf(api.GET("/api/v1/games/{id}", { params, signal }))) as Game;
}

export function useGame(id: string) {
  return useQuery({ queryKey: ["game", id], queryFn: ({ signal }) => readGame(id, signal) });
}

export type Filter = NonNullable<operations["list_games"]["parameters"]["query"]>;

export const readGames = (query: Filter) => bodyOf(api.GET("/api/v1/games", { params: { query } }));

/** The events from version `first` to version `last`. */
export async function readEvents(id: string, first: number, last: number) {
  const events: Schemas["StoredEvent"][] = [];
  for (let cursor = first - 1; cursor < last; cursor += MOST_A_PAGE) {
    const params = { path: { id }, query: { cursor, limit: Math.min(last - cursor, MOST_A_PAGE) } };
    events.push(...(await bodyOf(api.GET("/api/v1/games/{id}/events", { params }))).items);
  }
  return events;
}

export function useGameAt(id: string, version: number) {
  return useQuery({
    queryKey: ["past", id, version],
    queryFn: ({ signal }) => readGame(id, signal, version),
    placeholderData: keepPreviousData,
    ...FOR_GOOD,
  });
}

/** Where other devices reach the service. */
export const useOrigin = () => useAccess().data?.public_url ?? location.origin;

/** Whether this browser may open games or, given one, score it. */
export function useAccess(game?: string) {
  return useQuery({ queryKey: ["access", game], queryFn: () => checkAccess(game) });
}

/** Whether this browser may read more than the one game or competition that it has a key to. */
export function useReadsAll() {
  const access = useAccess().data;
  return Boolean(access && !access.isLocked);
}

const WITH_EVERY_GAME = { fresh: true, earlier_names: true };

function projectionQuery(name: string, key: string) {
  const params = { path: { name, key }, query: { ...WITH_EVERY_GAME, or_null: true } };
  return {
    queryKey: ["projection", name, key],
    queryFn: () => bodyOf(api.GET("/api/v1/projections/{name}/{key}", { params })),
    refetchInterval: 3_000,
  };
}

/** Null if the projection has nothing under the key. It is asked for again every few seconds. */
export function useProjection<Value>(name: string, key: string) {
  return useQuery({ ...projectionQuery(name, key), select: ({ value }) => value as Value | null });
}

/** A key as the projection spells it. It shares `useProjection`'s request. */
export const useSpelling = (name: string, key: string) =>
  useQuery(projectionQuery(name, key)).data?.key ?? key;

/** Whether the projection leaves out games that are stuck. It shares `useProjection`'s request. */
export function useLeavesOut(name: string, key: string) {
  return Boolean(useQuery(projectionQuery(name, key)).data?.warnings?.length);
}

/** All of a projection's keys, with their values if those are wanted. */
export async function readProjection(
  name: string,
  values: boolean,
  cursor?: string,
): Promise<Schemas["KeyAndValue"][]> {
  const params = {
    path: { name },
    query: { ...WITH_EVERY_GAME, values, limit: MOST_A_PAGE, cursor },
  };
  const { items, next } = await bodyOf(api.GET("/api/v1/projections/{name}", { params }));
  return next ? [...items, ...(await readProjection(name, values, next))] : items;
}

async function readPlayers(cursor?: string): Promise<Schemas["RegisteredPlayer"][]> {
  const query = { cursor, limit: MOST_A_PAGE };
  const page = await bodyOf(api.GET("/api/v1/players", { params: { query } }));
  return page.next ? [...page.items, ...(await readPlayers(page.next))] : page.items;
}

/** A club's list is long, so where it only suggests names it is read less often. */
export const usePlayers = (isShown = false) =>
  useQuery({
    queryKey: ["players"],
    queryFn: () => readPlayers(),
    refetchInterval: isShown ? 3_000 : 20_000,
    enabled: useReadsAll(),
  });
