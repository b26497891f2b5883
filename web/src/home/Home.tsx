import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "wouter";
import { api, bodyOf } from "../api/client";
import { usePlayers } from "../api/reads";
import type { Game } from "../api/types";
import { KINDS } from "../api/types";
import { playersOf } from "../game/titles";
import { Select, TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { GameCard } from "./GameCard";
import { Starters } from "./Starters";
import "./home.css";

type Filter = { player?: string; kind?: string };

// Polled, because a live stream for each game would use up the browser's connections.
function useGames(filter: Filter, finished: boolean) {
  return useInfiniteQuery({
    queryKey: ["games", filter, finished],
    queryFn: ({ pageParam: cursor }) =>
      bodyOf(
        api.GET("/api/v1/games", { params: { query: { ...filter, finished, cursor, limit: 12 } } }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items as Game[]),
    placeholderData: keepPreviousData,
    refetchInterval: finished ? 10_000 : 3_000,
  });
}

export function Home() {
  const { t } = useTranslation();
  const [search, setSearch] = useSearchParams();
  const [kind, setKind] = useState("");
  const player = search.get("player") ?? "";
  const filter = { player: player || undefined, kind: kind || undefined };
  const [live, finished] = [useGames(filter, false), useGames(filter, true)];
  const games = [...(live.data ?? []), ...(finished.data ?? [])];
  const nothing = [live, finished].every(
    (list) => !list.isPlaceholderData && list.data?.length === 0,
  );

  return (
    <Page title={t("home.title")}>
      <Starters />
      {nothing && !player && !kind ? (
        <Invitation />
      ) : (
        <div className="filters">
          <PlayerSearch
            searched={player}
            seen={games.flatMap(playersOf)}
            onSearch={(name) => setSearch(name ? { player: name } : {})}
          />
          <Select
            label={t("home.kind")}
            value={kind}
            options={[["", t("allGames")], ...KINDS.map((k) => [k, t(`kind.${k}`)] as const)]}
            onChange={setKind}
          />
        </div>
      )}
      {nothing && (player || kind) && <p role="status">{t("home.noneFound")}</p>}
      {live.data ? <GameList title={t("home.live")} list={live} /> : <Waiting query={live} />}
      <GameList title={t("home.finished")} list={finished} />
    </Page>
  );
}

type SearchProps = { searched: string; seen: string[]; onSearch: (name: string) => void };

function PlayerSearch({ searched, seen, onSearch }: SearchProps) {
  const { t } = useTranslation();
  const [text, setText] = useState(searched);
  useEffect(() => setText(searched), [searched]);
  const registered = usePlayers().data?.map((player) => player.name) ?? [];
  const names = [...new Set([...seen, ...registered])];
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(text.trim());
      }}
    >
      <TextField
        label={t("home.search")}
        type="search"
        list="known-names"
        value={text}
        onChange={(typed) => (typed || !searched ? setText(typed) : onSearch(""))}
        addon={<button type="submit">{t("home.find")}</button>}
      />
      <datalist id="known-names">
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </form>
  );
}

function GameList({ title, list }: { title: string; list: ReturnType<typeof useGames> }) {
  const { t } = useTranslation();
  if (!list.data?.length) return null;
  return (
    <section className="stack">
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

function Invitation() {
  const { t } = useTranslation();
  return (
    <section className="invitation">
      <h2>{t("home.empty")}</h2>
      <p className="muted">{t("home.invitation")}</p>
      <div className="row">
        <Link href="/new/simulation" className="button primary">
          {t("start.simulation")}
        </Link>
        <Link href="/new/comparison" className="button">
          {t("start.comparison")}
        </Link>
        <Link href="/dice" className="button">
          {t("start.dice")}
        </Link>
      </div>
    </section>
  );
}
