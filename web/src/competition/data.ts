/** Reading a competition, and the writes that change it. */

import { useQuery } from "@tanstack/react-query";
import { cache, rememberGame } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { useFollowing } from "../api/live";
import type { operations } from "../api/schema";
import type { Command, Game, Schemas } from "../api/types";
import { useWrite, writeHeaders } from "../api/writes";

export type Competition = Schemas["CompetitionView"];
export type Fixture = Schemas["FixtureView"];
export type Row = Schemas["RowView"];
export type Decision = Exclude<Schemas["CompetitionCommands"], unknown[]>;
type Filter = NonNullable<operations["list_competitions"]["parameters"]["query"]>;

export const pathOf = (id: string, ...steps: string[]) => ["/competitions", id, ...steps].join("/");

export const isToPlay = ({ status }: Fixture) => status !== "done" && status !== "bye";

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
  return useQuery({ queryKey, queryFn: ({ signal }) => read(signal) });
}

async function readAll(query: Filter): Promise<Competition[]> {
  const { items, next } = await bodyOf(api.GET("/api/v1/competitions", { params: { query } }));
  return [...(items as Competition[]), ...(next ? await readAll({ ...query, cursor: next }) : [])];
}

export const useCompetitions = (filter: Filter) =>
  useQuery({
    queryKey: ["competition", filter],
    queryFn: () => readAll(filter),
    refetchInterval: 5_000,
  });

/** Has what the page shows of competitions read again, before a write counts as done. */
export async function onceShown<Reply>(write: Promise<Reply>) {
  const reply = await write;
  await cache.invalidateQueries({ queryKey: ["competition"] });
  return reply;
}

/** An organiser's decision. An undo is meant for the competition as it was shown. */
export function useDecision({ id, version }: Competition, form: string, onDone?: () => void) {
  function send(body: Decision, key: string, shown?: number) {
    const query = { expected_version: body.type === "undo" ? shown : undefined };
    const options = { params: { path: { id }, query }, body, ...writeHeaders(key) };
    return onceShown(bodyOf(api.POST("/api/v1/competitions/{id}/commands", options)));
  }
  return useWrite(`${form}:${id}`, send, onDone, version);
}

type Play = { commands: Command[]; date?: string; side1?: string };

export function usePlay(id: string, fixture: string, form: string, onDone: (game: Game) => void) {
  async function send({ commands, ...query }: Play, key: string) {
    const options = {
      params: { path: { id, fixture }, query },
      body: commands,
      ...writeHeaders(key),
    };
    const request = api.POST("/api/v1/competitions/{id}/fixtures/{fixture}", options);
    const game = (await onceShown(bodyOf(request))) as Game;
    rememberGame(game);
    return game;
  }
  return useWrite(`${form}:${id}:${fixture}`, send, onDone);
}
