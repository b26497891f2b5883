import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { usePlayers } from "../api/reads";
import type { Schemas } from "../api/types";
import { formatPercent } from "../app/formats";
import { WithAccess } from "../app/WithAccess";
import { Segments } from "../ui/fields";
import { Page, Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Registration } from "./Registration";

// Poker tables and the shaker never finish, so nobody wins one.
const CONTESTS = ["tennis", "yahtzee"] as const;

function ranked(players: Schemas["RegisteredPlayer"][], kind: string) {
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

export function Players() {
  const { t } = useTranslation();
  const players = usePlayers();
  return (
    <Page title={t("nav.players")}>
      <div className="columns lopsided">
        <Panel title={t("players.leaderboard")}>
          {players.data ? <Leaderboard players={players.data} /> : <Waiting query={players} />}
        </Panel>
        <Panel title={t("players.new")}>
          <WithAccess>
            <Registration />
          </WithAccess>
        </Panel>
      </div>
    </Page>
  );
}

function Leaderboard({ players }: { players: Schemas["RegisteredPlayer"][] }) {
  const { t } = useTranslation();
  const [kind, setKind] = useState<(typeof CONTESTS)[number]>("tennis");
  if (!players.length) return <p className="muted">{t("players.none")}</p>;
  return (
    <>
      <Segments
        label={t("home.kind")}
        bare
        value={kind}
        options={CONTESTS.map((contest) => [contest, t(`kind.${contest}`)])}
        onChange={setKind}
      />
      <table className="figures">
        <thead>
          <tr>
            <th scope="col">{t("players.player")}</th>
            <th scope="col">{t("players.wins")}</th>
            <th scope="col">{t("players.losses")}</th>
            {kind === "yahtzee" && <th scope="col">{t("players.ties")}</th>}
            <th scope="col">{t("players.share")}</th>
          </tr>
        </thead>
        <tbody>
          {ranked(players, kind).map(({ player, rank, wins, losses, ties, played, share }) => (
            <tr key={player.id}>
              <th scope="row">
                <span className="rank">{played ? rank : "–"}</span>
                <Link href={`/?player=${encodeURIComponent(player.name)}`}>{player.name}</Link>{" "}
                <small className="muted">{t(`players.skills.${player.skill}`)}</small>
              </th>
              <td>{wins}</td>
              <td>{losses}</td>
              {kind === "yahtzee" && <td>{ties}</td>}
              <td>{played ? formatPercent(share) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
