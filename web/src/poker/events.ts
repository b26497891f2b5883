/** What the page reads from a table's events. */

import type { TFunction } from "i18next";
import { afterEvent, type Joined, RENAMING, stillStanding } from "../api/renames";
import type { Schemas } from "../api/types";
import { formatList, formatNumber } from "../app/formats";
import { nameKey } from "../players/names";
import { withSymbols } from "./cards";

type StoredEvent = Schemas["StoredEvent"];
type Player = Schemas["Player"];

export type Shown = {
  board: string;
  dead: number;
  seats: { player: Player; cards: string; bet: number; ante?: number; folded: boolean }[];
  payouts?: number[];
};

export function describeEventOf({ type, data }: StoredEvent, t: TFunction): string {
  if (type === "CardsShown") return describeShowdown(data as Shown, t);
  if (type === "TableClosed") return t("poker.closed");
  if (type === "TableAmended") return t("history.amended");
  if (type === "PlayersJoined") return t("history.night.AccountsJoined", (data as Joined).person);
  if (type !== "HandsCompared") return type;
  const [one, two] = (data.hands as string[]).map(withSymbols);
  return t("poker.event.compared", { one, two });
}

/** Several winners may have split a pot or won one each, so each is told with what they took. */
function describeShowdown({ seats, payouts = [] }: Shown, t: TFunction): string {
  // What a seat gets back because nobody matched it was never in a pot.
  const matched = seats.map(({ bet }) => bet).sort((a, b) => b - a)[1] ?? 0;
  const winners = seats
    .map(({ player, bet }, at) => ({
      name: player.name,
      won: (payouts[at] ?? 0) - Math.max(bet - matched, 0),
    }))
    .filter(({ won }) => won > 0)
    .map(({ name, won }) => ({ name, pot: formatNumber(won) }));
  if (winners.length === 1) return t("poker.event.won", winners[0]);
  if (winners.length) return formatList(winners.map((winner) => t("poker.event.took", winner)));
  return t("poker.event.shown", { names: formatList(seats.map(({ player }) => player.name)) });
}

/** Whether two who are at the table under these names now were ever dealt into one hand. */
export function satTogether(events: StoredEvent[], one: string, other: string): boolean {
  const standing = stillStanding(events);
  const renames = standing.filter(({ type }) => RENAMING.includes(type));
  return standing.some(({ type, data, version }) => {
    const later = renames.filter((event) => event.version > version);
    const seats = type === "CardsShown" ? (data as Shown).seats : [];
    const names = seats.map(({ player }) => nameKey(later.reduce(afterEvent, player).name));
    return names.includes(nameKey(one)) && names.includes(nameKey(other));
  });
}
