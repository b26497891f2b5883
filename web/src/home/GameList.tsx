import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { type Filter, readGames } from "../api/reads";
import type { Game } from "../api/types";
import { GameCard } from "./GameCard";
import "./home.css";

// Polled, because a live stream for each game would use up the browser's connections.
export function useGames(filter: Filter) {
  return useInfiniteQuery({
    queryKey: ["games", filter],
    queryFn: ({ pageParam: cursor }) =>
      readGames({ limit: 12, by_date: filter.finished !== false, ...filter, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items as Game[]),
    placeholderData: keepPreviousData,
    refetchInterval: (filter.finished && !filter.competition) || filter.casual ? 10_000 : 3_000,
  });
}

export function GameList({ title, list }: { title: string; list: ReturnType<typeof useGames> }) {
  const { t } = useTranslation();
  if (!list.data?.length) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      <ul className="game-cards">
        {list.data.map((game) => (
          <GameCard key={game.id} game={game} />
        ))}
      </ul>
      {list.hasNextPage && (
        <button type="button" onClick={() => list.fetchNextPage()}>
          {t("showMore")}
        </button>
      )}
    </section>
  );
}
