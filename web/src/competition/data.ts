/** Reading a competition. */

import { useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { useFollowing } from "../api/live";
import type { operations } from "../api/schema";
import type { Schemas } from "../api/types";
import { SharedValue } from "../app/sharedValues";

export type Competition = Schemas["CompetitionView"];
export type Fixture = Schemas["FixtureView"];
export type Row = Schemas["RowView"];
export type Decision = Exclude<Schemas["CompetitionCommands"], unknown[]>;
type Filter = NonNullable<operations["list_competitions"]["parameters"]["query"]>;

/** What was last saved, shown until the next screen is left. */
export const saved = new SharedValue("");

export const pathOf = (id: string, ...steps: string[]) => ["/competitions", id, ...steps].join("/");

export const isToPlay = ({ status }: Fixture) => !["done", "bye", "disputed"].includes(status);

/** Whether a member's result is disputed, or has not been confirmed yet. */
export const waits = ({ agreement }: Fixture) =>
  Boolean(agreement && agreement.status !== "confirmed");

/** The side of a fixture on which a member plays, or -1. */
export const sideOf = (
  member: string | null | undefined,
  now: Competition,
  { entrants }: Fixture,
) =>
  entrants.findIndex((number) =>
    now.entrants[(number ?? 0) - 1]?.players.some(({ id }) => id && id === member),
  );

/** The competition, kept up to date. A result changes no version, so the latest arrival counts. */
export function useCompetition(id: string) {
  const queryKey = ["competition", id];
  const read = (signal: AbortSignal) =>
    bodyOf(
      api.GET("/api/v1/competitions/{id}", { params: { path: { id } }, signal }),
    ) as Promise<Competition>;
  useFollowing(`competitions/${id}`, {
    read,
    remember: (now) =>
      cache.cancelQueries({ queryKey }).then(() => cache.setQueryData(queryKey, now)),
  });
  return useQuery({ queryKey, queryFn: ({ signal }) => read(signal), refetchInterval: false });
}

async function readAll(query: Filter): Promise<Competition[]> {
  const { items, next } = await bodyOf(api.GET("/api/v1/competitions", { params: { query } }));
  return [...(items as Competition[]), ...(next ? await readAll({ ...query, cursor: next }) : [])];
}

export const useCompetitions = (filter: Filter, enabled = true) =>
  useQuery({
    queryKey: ["competition", filter],
    queryFn: () => readAll(filter),
    enabled,
  });
