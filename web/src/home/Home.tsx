import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "wouter";
import { usePlayers } from "../api/reads";
import { ForTheHost } from "../app/WithAccess";
import { KINDS, kindName, playersOf } from "../kinds";
import { usePluginKinds } from "../plugin/reads";
import { Select, TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { GameList, useGames } from "./GameList";
import { Starters } from "./Starters";

const VOID = "void";

/** The filter is in the address, so Back and a reload keep it. */
export function Home() {
  const { t } = useTranslation();
  const [search, setSearch] = useSearchParams();
  const [q, player, kind] = ["q", "player", "kind"].map((name) => search.get(name) || undefined);
  const filter = { q, player, ...(kind === VOID ? { voided: true } : { kind }) };
  const live = useGames({ ...filter, finished: false, casual: false });
  const finished = useGames({ ...filter, finished: true });
  const casual = useGames({ ...filter, finished: false, casual: true, limit: 3 });
  const brought = usePluginKinds(true).data ?? [];
  const lists = [live, finished, casual];
  const nothing = lists.every((list) => !list.isPlaceholderData && list.data?.length === 0);
  const isFiltered = Boolean(q || player || kind);

  function narrow(fields: Record<string, string | undefined>) {
    const chosen = Object.entries({ q, player, kind, ...fields }).filter(([, value]) => value);
    setSearch(chosen as [string, string][], { replace: true });
  }

  return (
    <Page title={t("home.title")}>
      <Starters />
      {nothing && !isFiltered ? (
        <Invitation />
      ) : (
        <div className="filters">
          <PlayerSearch
            searched={q ?? player ?? ""}
            seen={lists.flatMap((list) => list.data ?? []).flatMap(playersOf)}
            onSearch={(text) => narrow({ q: text, player: undefined })}
          />
          <Select
            label={t("home.kind")}
            value={kind ?? ""}
            options={[
              ["", t("allGames")],
              ...[...Object.keys(KINDS), ...brought.map((it) => it.kind)].map(
                (k) => [k, kindName(k, t)] as const,
              ),
              [VOID, t("home.void")],
            ]}
            onChange={(chosen) => narrow({ kind: chosen })}
          />
        </div>
      )}
      {nothing && isFiltered && <p role="status">{t("home.noneFound")}</p>}
      {live.data ? (
        <GameList title={t(kind === VOID ? "home.unfinished" : "home.live")} list={live} />
      ) : (
        <Waiting query={live} />
      )}
      <GameList title={t("home.finished")} list={finished} />
      <GameList title={t("home.casual")} list={casual} />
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

function Invitation() {
  const { t } = useTranslation();
  return (
    <section className="invitation">
      <h2>{t("home.empty")}</h2>
      <ForTheHost>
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
      </ForTheHost>
    </section>
  );
}
