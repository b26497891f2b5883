import type { Match } from "../api/types";
import { Momentum } from "./Momentum";
import { MatchView } from "./Scoreboard";
import { Statistics } from "./Statistics";

export function Spectator({ match }: { match: Match }) {
  return (
    <div className="columns lopsided">
      <div className="stack">
        <MatchView state={match.state} />
        <Momentum match={match} />
      </div>
      <Statistics state={match.state} />
    </div>
  );
}
