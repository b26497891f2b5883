import type { Match } from "../api/types";
import { NewResult, NewSimulation } from "../app/lazily";
import type { Kind } from "../kinds";
import { columnsOf, marksOf, statusOf } from "./columns";
import { confirmedHistories } from "./confirmedHistory";
import { Momentum, ScoreAtEvent } from "./Momentum";
import { NewMatch } from "./NewMatch";
import { Pad } from "./Pad";
import { MatchView } from "./Scoreboard";
import { ProvisionalBoard, ScoreCorrections } from "./ScoreCorrections";
import { Spectator } from "./Spectator";
import { describeEventOf } from "./wording";

export const tennis: Kind<Match> = {
  icon: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20M5 5c4 4 4 10 0 14M19 5c-4 4-4 10 0 14",
  starter: { also: "start.simulation", href: "/new/simulation" },
  openings: { tennis: NewMatch, simulation: NewSimulation, result: NewResult },

  title: ({ state }, t) => t("tennis.versus", { one: state.players[0], two: state.players[1] }),
  caption: ({ state }, t) => state.title ?? state.competition ?? t("kind.tennis"),
  date: ({ state }) => state.date,
  status: ({ state }, t) => statusOf(state, t),
  lines: ({ state, finished }, t) =>
    state.players.map((name, at) => ({
      name,
      score: columnsOf(state)
        .map(({ figures }) => figures[at])
        .join("\u2002"),
      now: finished ? undefined : state.points[at],
      won: state.winner === at + 1,
      marks: marksOf(state, at + 1, t),
    })),
  players: ({ state }) => state.sides.flat().map((player) => player.name),
  describe: (event, { state }, t) => describeEventOf(event, state, t),

  tab: "game.watch",
  Play: ({ game }) => <Spectator match={game} />,
  pad: {
    Pad: ({ game }) => <Pad match={game} />,
    lastSeen: (id) => confirmedHistories.of(id)?.match,
  },
  Past: ({ game, latest }) => (
    <>
      <MatchView state={game.state} />
      <Momentum match={latest} shown={game} />
    </>
  ),
  AtEvent: ({ game, version }) => <ScoreAtEvent match={game} version={version} />,
  Board: ({ game }) => <ProvisionalBoard match={game} />,
  Corrections: ({ game, onlyScores }) => <ScoreCorrections match={game} onlyScores={onlyScores} />,
  sharing: { hasOverlay: true, table: { file: "points.csv", label: "share.points" } },

  career: ["matches", "wins", "losses", "sets", "tiebreaks", "points_won", "aces", "double_faults"],
  board: { isRated: true },
  competes: { counts: ["sets", "games"], choice: "format", takesResults: true },
};
