import type { Yahtzee } from "../api/types";
import { NewYahtzee, YahtzeeGame, YahtzeeView } from "../app/lazily";
import { DIE_OUTLINE } from "../dice/Die";
import type { Kind } from "../kinds";
import { peopleOf } from "./seats";
import { describeEventOf } from "./wording";

export const yahtzee: Kind<Yahtzee> = {
  icon: DIE_OUTLINE,
  starter: { also: "start.dice", href: "/dice" },
  openings: { yahtzee: NewYahtzee },

  status: ({ state }, t) => (state.given_up ? t("dice.endedEarly") : undefined),
  lines: ({ state }, t) =>
    state.players.map((name, at) => ({
      name,
      score: String(state.cards[at]?.total),
      won: state.winners.includes(at + 1),
      marks: state.given_up_by === at + 1 ? [t("dice.endedIt")] : [],
    })),
  players: ({ state }) => state.players,
  seats: ({ state }) => peopleOf(state),
  describe: (event, { state }, t) => describeEventOf(event, state, t),

  tab: "game.table",
  Play: YahtzeeGame,
  Past: ({ game }) => <YahtzeeView state={game.state} />,

  career: ["games", "wins", "losses", "average", "best"],
  board: { hasTies: true },
  competes: { counts: ["total"], choice: "realDice" },
};
