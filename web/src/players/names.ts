import { cache } from "../api/cache";
import { playersQuery } from "../api/reads";
import type { Schemas } from "../api/types";

type Player = Schemas["RegisteredPlayer"];

export const nameKey = (name: string) =>
  name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

export const isCalled = (player: Player, name: string) =>
  player.id === name || nameKey(player.name) === nameKey(name);

export const playerPath = (nameOrId: string) => `/players/${encodeURIComponent(nameOrId)}`;

/** Reads the list of players again, and then whatever else a change of theirs may have altered. */
export async function afterChange(player: Player) {
  await cache.fetchQuery({ ...playersQuery, staleTime: 0 }).catch(() => undefined);
  cache.invalidateQueries({
    predicate: ({ queryKey }) => queryKey[0] !== "players" && queryKey[0] !== "access",
  });
  return player;
}
