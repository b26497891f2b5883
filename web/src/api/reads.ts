import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "./client";
import { checkAccess } from "./credentials";
import type { operations } from "./schema";
import { type Game, isBuiltIn, type Schemas } from "./types";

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
  const params = { path: { id }, query: { cursor: first - 1, limit: last - first + 1 } };
  return (await bodyOf(api.GET("/api/v1/games/{id}/events", { params }))).items;
}

export function useGameAt(id: string, version: number) {
  return useQuery({
    queryKey: ["past", id, version],
    queryFn: ({ signal }) => readGame(id, signal, version),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** The kinds of game that plug-ins bring. `brief` leaves their schemas out. */
export const usePluginKinds = (brief = false) =>
  useQuery({
    queryKey: ["kinds", { brief }],
    queryFn: () => bodyOf(api.GET("/api/v1/kinds", { params: { query: { brief } } })),
    select: ({ items }) => items.filter(({ kind }) => !isBuiltIn(kind)),
  });

/** Who plays and has won a plug-in's game, whose view the page cannot read that from. */
export function useStanding({ id, kind, version, stuck }: Game) {
  return useQuery({
    queryKey: ["standing", id, version],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/standing", { params: { path: { id } } })),
    placeholderData: keepPreviousData,
    enabled: !isBuiltIn(kind) && !stuck,
  }).data;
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

function projectionQuery(name: string, key: string) {
  const params = { path: { name, key }, query: { fresh: true, or_null: true } };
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

async function readPlayers(cursor?: string): Promise<Schemas["RegisteredPlayer"][]> {
  const page = await bodyOf(api.GET("/api/v1/players", { params: { query: { cursor } } }));
  return page.next ? [...page.items, ...(await readPlayers(page.next))] : page.items;
}

export const playersQuery = { queryKey: ["players"], queryFn: () => readPlayers() };

export const usePlayers = () => useQuery(playersQuery);
