import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { readProjection, useProjection } from "../api/reads";
import type { Schemas } from "../api/types";
import { useDraft } from "../app/drafts";
import { formatPercent } from "../app/formats";
import { kindName, kindOf, kindsWith } from "../kinds";
import { Segments } from "../ui/fields";
import { LeftOut } from "../ui/LeftOut";
import { labelOf, nameKey, playerPath } from "./names";

type Registered = Schemas["RegisteredPlayer"];
/** Whoever is not registered has their name for an id. */
type Player = {
  id: string;
  name: string;
  record: Record<string, Partial<Schemas["Tally"]> | undefined>;
};
type Rating = { player: string; rating: number; matches: number };

const RATINGS = "ratings";
const RATINGS_AT_ONCE = 50;

/** The registered players, and those who have played under another name, with their careers. */
function useCareers(registered: Registered[]): [Player[], Player[]] {
  const { data } = useQuery({
    queryKey: ["careers"],
    queryFn: () => readProjection("careers", true),
  });
  if (!data) return [registered, []];
  const careers = new Map(data.map(({ key, value }) => [key, value as Player["record"]]));
  const names = registered.flatMap(({ id, name, other_names = [] }) => [id, name, ...other_names]);
  const taken = new Set(names.map(nameKey));
  return [
    registered.map(({ id, name }) => ({ id, name, record: careers.get(id) ?? {} })),
    [...careers]
      .filter(([key]) => !taken.has(nameKey(key)) && !/^p-[0-9a-f]{16}$/.test(key))
      .map(([key, record]) => ({ id: key, name: key, record })),
  ];
}

function ranked(players: Player[], kind: string) {
  const rows = players.map((player) => {
    const { wins = 0, losses = 0, ties = 0 } = player.record[kind] ?? {};
    const played = wins + losses + ties;
    return { player, wins, losses, ties, played, share: played && wins / played };
  });
  type Row = (typeof rows)[number];
  const order = (a: Row, b: Row) => b.wins - a.wins || b.share - a.share || b.played - a.played;
  rows.sort((a, b) => order(a, b) || a.player.name.localeCompare(b.player.name));
  return rows.map((row) => ({ ...row, rank: rows.findIndex((peer) => !order(row, peer)) + 1 }));
}

export function Leaderboard({ players }: { players: Registered[] }) {
  const { t } = useTranslation();
  const boards = kindsWith("board");
  const [rated = ""] = boards.find(([, { isRated }]) => isRated) ?? [];
  const ratings = useProjection<Rating[]>(RATINGS, rated).data ?? [];
  const [registered, others] = useCareers(players);
  const [{ board }, choose] = useDraft("leaderboard", { board: rated });
  if (!registered.length && !others.length) return <p className="muted">{t("players.none")}</p>;
  const onNoBoard = others.filter(({ record }) => !boards.some(([kind]) => record[kind]));
  return (
    <>
      <LeftOut projection={RATINGS} under={rated} />
      <Segments
        label={t("home.kind")}
        bare
        value={board}
        options={[
          ...boards.map(([kind]) => [kind, kindName(kind, t)] as const),
          [RATINGS, t("players.ratings")],
        ]}
        onChange={(chosen) => choose({ board: chosen })}
      />
      {board === RATINGS ? (
        <Ratings ratings={ratings} />
      ) : (
        <Records
          players={[...registered, ...others.filter(({ record }) => record[board])]}
          kind={board}
          ratings={ratings}
        />
      )}
      {onNoBoard.length > 0 && (
        <p className="row">
          <span className="muted">{t("players.alsoPlayed")}</span>
          {onNoBoard.map(({ name }) => (
            <Link key={name} href={playerPath(name)}>
              {name}
            </Link>
          ))}
        </p>
      )}
    </>
  );
}

function Records({
  players,
  kind,
  ratings,
}: {
  players: Player[];
  kind: string;
  ratings: Rating[];
}) {
  const [{ t }, { hasTies, isRated } = {}] = [useTranslation(), kindOf({ kind }).board];

  function ratingOf(player: Player) {
    const [own, namesakes] = ratings.filter((row) => row.player === player.name);
    const isShared = players.some((other) => other !== player && other.name === player.name);
    return own && !namesakes && !isShared ? Math.round(own.rating) : "–";
  }

  return (
    <table className="figures">
      <thead>
        <tr>
          <th scope="col">{t("players.player")}</th>
          <th scope="col">{t("players.wins")}</th>
          <th scope="col">{t("players.losses")}</th>
          {hasTies && <th scope="col">{t("players.ties")}</th>}
          <th scope="col">{t("players.share")}</th>
          {isRated && <th scope="col">{t("players.rating")}</th>}
        </tr>
      </thead>
      <tbody>
        {ranked(players, kind).map(({ player, rank, wins, losses, ties, played, share }) => (
          <tr key={player.id}>
            <th scope="row">
              <span className="rank">{played ? rank : "–"}</span>
              <Link href={playerPath(player.id)}>{labelOf(players, player)}</Link>
            </th>
            <td>{wins}</td>
            <td>{losses}</td>
            {hasTies && <td>{ties}</td>}
            <td>{played ? formatPercent(share) : "–"}</td>
            {isRated && <td>{ratingOf(player)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Ratings({ ratings }: { ratings: Rating[] }) {
  const { t } = useTranslation();
  const [most, setMost] = useState(RATINGS_AT_ONCE);
  const rows = ratings.slice(0, most).map((row, at) => ({ ...row, rank: at + 1 }));
  return (
    <>
      <p className="muted">{t("players.ratingsNote")}</p>
      <table className="figures">
        <thead>
          <tr>
            <th scope="col">{t("players.player")}</th>
            <th scope="col">{t("career.matches")}</th>
            <th scope="col">{t("players.rating")}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ rank, player, matches, rating }) => (
            <tr key={rank}>
              <th scope="row">
                <span className="rank">{rank}</span>
                <Link href={playerPath(player)}>{player}</Link>
              </th>
              <td>{matches}</td>
              <td>{Math.round(rating)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {ratings.length > most && (
        <button type="button" onClick={() => setMost(most + RATINGS_AT_ONCE)}>
          {t("showMore")}
        </button>
      )}
    </>
  );
}
