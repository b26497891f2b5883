import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useProjection } from "../api/reads";
import type { Schemas } from "../api/types";
import { useDraft } from "../app/drafts";
import { formatPercent } from "../app/formats";
import { Segments } from "../ui/fields";
import { LeftOut } from "../ui/LeftOut";
import { isCalled, playerPath } from "./names";

type Player = Schemas["RegisteredPlayer"];
type Rating = { player: string; rating: number; matches: number };

// Nobody wins a poker table or a shaker.
const BOARDS = ["tennis", "yahtzee", "ratings"] as const;
const RATINGS_AT_ONCE = 50;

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

export function Leaderboard({ players }: { players: Player[] }) {
  const { t } = useTranslation();
  const ratings = useProjection<Rating[]>("ratings", "tennis").data ?? [];
  const first: (typeof BOARDS)[number] = players.length ? "tennis" : "ratings";
  const [{ board }, choose] = useDraft<{ board: (typeof BOARDS)[number] }>("leaderboard", {
    board: first,
  });
  const none = <p className="muted">{t("players.none")}</p>;
  if (!players.length && !ratings.length) return none;
  return (
    <>
      <LeftOut projection="ratings" under="tennis" />
      <Segments
        label={t("home.kind")}
        bare
        value={board}
        options={BOARDS.map((name) => [
          name,
          t(name === "ratings" ? "players.ratings" : `kind.${name}`),
        ])}
        onChange={(chosen) => choose({ board: chosen })}
      />
      {board === "ratings" ? (
        <Ratings ratings={ratings} />
      ) : players.length ? (
        <Records players={players} kind={board} ratings={ratings} />
      ) : (
        none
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
  const { t } = useTranslation();

  function ratingOf(player: Player) {
    const [own, namesakes] = ratings.filter((row) => row.player === player.name);
    const isShared = players.some((other) => other !== player && isCalled(other, player.name));
    return own && !namesakes && !isShared ? Math.round(own.rating) : "–";
  }

  return (
    <table className="figures">
      <thead>
        <tr>
          <th scope="col">{t("players.player")}</th>
          <th scope="col">{t("players.wins")}</th>
          <th scope="col">{t("players.losses")}</th>
          {kind === "yahtzee" && <th scope="col">{t("players.ties")}</th>}
          <th scope="col">{t("players.share")}</th>
          {kind === "tennis" && <th scope="col">{t("players.rating")}</th>}
        </tr>
      </thead>
      <tbody>
        {ranked(players, kind).map(({ player, rank, wins, losses, ties, played, share }) => (
          <tr key={player.id}>
            <th scope="row">
              <span className="rank">{played ? rank : "–"}</span>
              <Link href={playerPath(player.id)}>{player.name}</Link>
            </th>
            <td>{wins}</td>
            <td>{losses}</td>
            {kind === "yahtzee" && <td>{ties}</td>}
            <td>{played ? formatPercent(share) : "–"}</td>
            {kind === "tennis" && <td>{ratingOf(player)}</td>}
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
