import { cache } from "../api/cache";
import { pause } from "../api/client";
import { playersQuery } from "../api/reads";
import type { Schemas } from "../api/types";

type Player = Schemas["RegisteredPlayer"];

export const nameKey = (name: string) =>
  name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

export const isCalled = (player: Player, name: string) =>
  player.id === name || nameKey(player.name) === nameKey(name);

export const playerPath = (nameOrId: string) => `/players/${encodeURIComponent(nameOrId)}`;

/** The list of players follows a change within moments, and is read again until it has. */
export async function afterChange(player: Player) {
  for (let tries = 0; tries < 10; tries++) {
    const players = await cache
      .fetchQuery({ ...playersQuery, staleTime: 0 })
      .catch(() => undefined);
    if (!players || players.some(({ id }) => id === player.id)) break;
    await pause(200);
  }
  cache.invalidateQueries({
    predicate: ({ queryKey }) => queryKey[0] !== "players" && queryKey[0] !== "access",
  });
  return player;
}
