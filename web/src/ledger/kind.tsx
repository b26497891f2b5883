import type { Night, Schemas } from "../api/types";
import { formatList, formatMoney } from "../app/formats";
import { AmendDetails, EquityPage, NewNight, NightGame, NightView } from "../app/lazily";
import type { Kind } from "../kinds";
import { whichNamesake } from "../players/names";

const playersOf = ({ state }: Night) => state.players.map(({ name }) => name);

export const ledger: Kind<Night> = {
  icon: "M4 7a8 3 0 1 0 16 0A8 3 0 0 0 4 7v10a8 3 0 0 0 16 0V7M4 12a8 3 0 0 0 16 0",
  starter: { also: "start.equity", href: "/equity" },
  openings: { ledger: NewNight },
  pages: { "/equity": EquityPage },

  title: ({ state }) => state.title,
  date: ({ state }) => state.date,
  lines(night) {
    const { net, currency, on_table } = night.state;
    if (!night.finished)
      return [{ name: playersOf(night).join(", "), score: formatMoney(on_table, currency) }];
    return Object.entries(net)
      .sort(([, a], [, b]) => Number(b) - Number(a))
      .map(([name, amount]) => ({ name, score: formatMoney(amount, currency, true) }));
  },
  players: playersOf,
  idAt(night, place) {
    const names = playersOf(night).map((name) => name.replace(/ \(\d+\)$/, ""));
    return whichNamesake(names, place) ? night.state.players[place]?.id : undefined;
  },
  haveMet: async () => false, // A night does not record who sat with whom.
  describe({ type, data }, { state }, t) {
    if (type === "NightAmended") return t("history.amended");
    const [amount, bought, cashed] = [data.amount, data.bought_in, data.cashed_out].map((it) =>
      it ? formatMoney(String(it), state.currency) : "–",
    );
    const name = ((data.player ?? data.person) as Schemas["Player"] | undefined)?.name;
    const names = formatList(((data.players ?? []) as Schemas["Player"][]).map((it) => it.name));
    const figures = { defaultValue: type, name, names, amount, bought, cashed };
    return t(`history.night.${data.shared ? "shared" : type}`, figures);
  },

  tab: "game.table",
  Play: ({ game, mayScore }) => <NightGame night={game} mayScore={mayScore} />,
  Past: ({ game }) => <NightView state={game.state} />,
  Corrections: ({ game }) => <AmendDetails game={game} hasMoney />,

  career: ["nights", "net"],
};
