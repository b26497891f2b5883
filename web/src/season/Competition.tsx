import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useProjection, useSpelling } from "../api/reads";
import type { Match, Schemas } from "../api/types";
import { HasFixtures, Winnings } from "../app/lazily";
import { ForTheHost } from "../app/WithAccess";
import { GameList, useGames } from "../home/GameList";
import type { Row as Winner } from "../ledger/Winnings";
import { LeftOut } from "../ui/LeftOut";
import { Page, Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { roundName } from "./competitions";
import { GroupTable } from "./GroupTable";
import "./season.css";

type Status = Schemas["MatchView"]["status"];
type Row = {
  player: string;
  played: number;
  wins: number;
  sets: number[];
  games: number[];
  decided_by: "played" | "meeting" | "sets" | "games" | "level" | null;
};
type Tie = {
  game: string;
  players: string[];
  winner: string | null;
  score: string | null;
  status: Status;
};
type Standings = {
  groups: { name: string; rows: Row[] }[];
  knockout: { round: string; matches: Tie[] }[];
};

export function Competition({ name }: { name: string }) {
  const { t } = useTranslation();
  const standings = useProjection<Standings>("standings", name);
  const live = useGames({ competition: name, finished: false });
  const finished = useGames({ competition: name, finished: true });
  const { groups = [], knockout = [] } = standings.data ?? {};
  const winnings = useProjection<Winner[]>("winnings", name).data;
  const isPoker = winnings && standings.data === null;
  const title = useSpelling(isPoker ? "winnings" : "standings", name);
  return (
    <Page title={title}>
      <LeftOut projection="standings" under={name} />
      <HasFixtures name={name} goThere={standings.data === null && winnings === null} />
      <ForTheHost>
        <div className="row">
          <Link
            href={isPoker ? "/new/ledger" : `/new/result?competition=${encodeURIComponent(name)}`}
            className="button primary"
          >
            {t(isPoker ? "start.ledger" : "start.result")}
          </Link>
        </div>
      </ForTheHost>
      {standings.data === undefined && <Waiting query={standings} />}
      {standings.data === null && winnings === null && <p className="muted">{t("season.empty")}</p>}
      <div className="columns">
        {winnings && <Winnings rows={winnings} />}
        {groups.map((group) => (
          <Panel
            key={group.name}
            title={
              groups.length === 1 && group.name === "1"
                ? t("season.table")
                : t("season.groupNamed", {
                    name: group.name.replace(/^(group|gruppe|grupo) /i, ""),
                  })
            }
          >
            <GroupTable
              rows={group.rows}
              columns={[
                { heading: t("season.played"), cell: (row) => row.played },
                { heading: t("players.wins"), cell: (row) => row.wins, isChief: true },
                { heading: t("career.sets"), cell: (row) => row.sets.join("–") },
                { heading: t("tennis.games"), cell: (row) => row.games.join("–") },
              ]}
              note={(row) => row.decided_by && t(`season.decided.${row.decided_by}`)}
            />
          </Panel>
        ))}
        {knockout.map(({ round, matches }) => (
          <Panel key={round} title={roundName(round, t)}>
            <ul className="ties">
              {matches.map((tie) => (
                <KnockoutMatch
                  key={tie.game}
                  tie={tie}
                  live={live.data?.find(({ id }) => id === tie.game) as Match | undefined}
                />
              ))}
            </ul>
          </Panel>
        ))}
      </div>
      <GameList title={t("home.live")} list={live} />
      <GameList title={t("home.finished")} list={finished} />
    </Page>
  );
}

/** The tables have no score for a match in play, so that comes from the list of games. */
function KnockoutMatch({
  tie: { game, players, winner, score, status },
  live,
}: {
  tie: Tie;
  live?: Match;
}) {
  const { t } = useTranslation();
  const now = live?.state.status ?? status;
  const names = players.map((name, at) => ({ name, side: at + 1 }));
  return (
    <li>
      <Link href={`/games/${game}`}>
        <span>
          {names.map(({ name, side }) => (
            <span key={side} className={name === winner ? "name won" : "name"}>
              {name} {name === winner && <span className="badge">{t("winner")}</span>}
            </span>
          ))}
        </span>
        <span>
          {now !== "walkover" && (score ?? live?.state.score)}{" "}
          {now !== "completed" && <span className="mark">{t(`tennis.status.${now}`)}</span>}
        </span>
      </Link>
    </li>
  );
}
