import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Game } from "../api/types";
import { isBuiltIn } from "../kinds";

/** The kinds of game that plug-ins bring. `brief` leaves their schemas out. */
export const usePluginKinds = (brief = false) =>
  useQuery({
    queryKey: ["kinds", { brief }],
    queryFn: () => bodyOf(api.GET("/api/v1/kinds", { params: { query: { brief } } })),
    select: ({ items }) => items.filter(({ kind }) => !isBuiltIn(kind)),
    refetchInterval: false,
  });

/** Who plays and has won a plug-in's game, whose view the page cannot read that from. */
export function useStanding({ id, kind, version, stuck }: Game) {
  return useQuery({
    queryKey: ["standing", id, version],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/standing", { params: { path: { id } } })),
    placeholderData: keepPreviousData,
    enabled: !isBuiltIn(kind) && !stuck,
    ...FOR_GOOD,
  }).data;
}
