import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useReadsAll } from "../api/reads";
import type { Match } from "../api/types";
import { competitionPath } from "../season/competitions";
import { Momentum } from "./Momentum";
import { MatchView } from "./Scoreboard";
import { Statistics } from "./Statistics";

export function Spectator({ match }: { match: Match }) {
  const [{ t }, readsAll] = [useTranslation(), useReadsAll()];
  return (
    <div className="columns lopsided">
      <div className="stack">
        <MatchView state={match.state} />
        {match.state.competition && readsAll && (
          <Link href={competitionPath(match.state.competition)}>
            {t("season.toTables", { name: match.state.competition })}
          </Link>
        )}
        <Momentum match={match} />
      </div>
      <Statistics state={match.state} />
    </div>
  );
}
