import { QueryClient, replaceEqualDeep } from "@tanstack/react-query";
import { isRefusal } from "./client";
import type { Game } from "./types";

// The browser's idea of being online says nothing about a service on the same machine or LAN.
export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnReconnect: true,
      retry: (failures, error) => !isRefusal(error) && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
});

// Replies, reads and the live stream race each other, and a score must never go backwards.
cache.setQueryDefaults(["game"], {
  structuralSharing: (known, arrived) =>
    known && (known as Game).version > (arrived as Game).version
      ? known
      : replaceEqualDeep(known, arrived),
});

export function rememberGame(game: Game) {
  cache.setQueryData(["game", game.id], game);
}
