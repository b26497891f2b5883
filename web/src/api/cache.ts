import { QueryClient, replaceEqualDeep } from "@tanstack/react-query";
import { isRefusal } from "./client";
import type { Game } from "./types";

const READ_AGAIN_MS = 5_000;

/** The option for a read whose answer cannot change, such as that of one version. */
export const FOR_GOOD = { staleTime: Number.POSITIVE_INFINITY };

// The browser's idea of being online says nothing about a service on the same machine or LAN.
export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      // Whatever is on screen is read again, unless it is marked as never going stale.
      refetchInterval: (query) => query.isStale() && !isRefusal(query.state.error) && READ_AGAIN_MS,
      retry: (failures, error) => !isRefusal(error) && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
});

// Replies, reads and the live stream race each other, and a score must never go backwards.
cache.setQueryDefaults(["game"], {
  refetchInterval: false, // It is followed live.
  structuralSharing: (known, arrived) =>
    known && (known as Game).version > (arrived as Game).version
      ? known
      : replaceEqualDeep(known, arrived),
});

export function rememberGame(game: Game) {
  cache.setQueryData(["game", game.id], game);
  return game;
}
