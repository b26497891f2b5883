import { readEvents } from "../api/reads";
import type { Table } from "../api/types";
import { formatNumber, formatSigned } from "../app/formats";
import { AmendDetails, NewComparison, NewTable, PokerTable, TableView } from "../app/lazily";
import type { Kind } from "../kinds";
import { describeEventOf, satTogether } from "./events";
import { rulesName } from "./wording";

export const poker: Kind<Table> = {
  icon: "M12 2.5C9 7 3.5 9 3.5 13.5a4.3 4.3 0 0 0 8.5 1 4.3 4.3 0 0 0 8.5-1C20.5 9 15 7 12 2.5M12 15v6M9 21.5h6",
  starter: { also: "start.comparison", href: "/new/comparison" },
  openings: { poker: NewTable, comparison: NewComparison },

  title: ({ state }, t) => state.title ?? `${t("kind.poker")} · ${rulesName(state.rules, t)}`,
  date: ({ state }) => state.date,
  lines: ({ state }, t) =>
    state.showdowns
      ? Object.entries(state.totals)
          .sort(([, a], [, b]) => b - a)
          .map(([name, chips]) => ({ name, score: formatSigned(chips) }))
      : state.wins.map((wins, at) => ({
          name: t("poker.hand", { number: at + 1 }),
          score: formatNumber(wins),
        })),
  players: ({ state }) => Object.keys(state.totals),
  haveMet: async ({ id, version }, one, other) =>
    satTogether(await readEvents(id, 2, version), one, other),
  describe: (event, _, t) => describeEventOf(event, t),

  tab: "game.table",
  Play: ({ game, mayScore }) => <PokerTable table={game} mayScore={mayScore} />,
  Past: ({ game }) => <TableView state={game.state} />,
  Corrections: ({ game }) => <AmendDetails game={game} />,

  career: ["hands", "net_chips"],
};
