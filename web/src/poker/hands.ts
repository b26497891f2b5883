/** A showdown as it is typed, and the way from there to the command and back from its event. */

import type { Schemas } from "../api/types";
import { nameKey } from "../players/names";
import type { Keyed } from "../ui/rows";
import { chipsIn } from "./ChipsField";
import { cardsIn } from "./cards";
import type { Shown } from "./events";

export type Seat = { name: string; cards: string; bet: string; ante: string; folded: boolean };
export type Hand = { seats: Keyed<Seat>[]; board: string; ante: string; dead: string };

export const NEW_SEAT: Seat = { name: "", cards: "", bet: "", ante: "", folded: false };

export const handFor = (names: string[]): Hand => ({
  seats: names.map((name, key) => ({ ...NEW_SEAT, name, key })),
  board: "",
  ante: "",
  dead: "",
});

/** The ante that most seats paid. A seat that paid less was short, unless only one seat pays. */
function tablesAnte(antes: number[]): number {
  const seatsWith = (ante: number) => antes.filter((it) => it === ante).length;
  const isLikelier = (a: number, b: number) =>
    seatsWith(b) - seatsWith(a) || Number(!b) - Number(!a) || b - a;
  return [...antes].sort(isLikelier)[0] ?? 0;
}

const typed = (chips = 0) => (chips ? String(chips) : "");

/** The players of the latest showdown in the same places, and the table's ante. */
export function nextHand(seated: Schemas["Seated"][]): Hand {
  const names = [...new Set(seated.map(({ name }) => name))];
  const hand = handFor([...names, "", ""].slice(0, Math.max(names.length, 2)));
  return { ...hand, ante: typed(tablesAnte(seated.map(({ ante }) => ante))) };
}

export const isBegun = ({ board, seats }: Hand) =>
  [board, ...seats.flatMap(({ cards, bet }) => [cards, bet])].some((typed) => typed.trim());

/** An unnamed player gets a name of their own, which then moves with them. */
export function withNames(hand: Hand, taken: string[], nameFor: (number: number) => string): Hand {
  const used = new Set([...taken, ...hand.seats.map(({ name }) => name.trim())]);
  const seats = hand.seats.map((seat, at) => {
    if (seat.name.trim()) return seat;
    let number = at + 1;
    while (used.has(nameFor(number))) number++;
    used.add(nameFor(number));
    return { ...seat, name: nameFor(number) };
  });
  return { ...hand, seats };
}

/** Each field of chips by its path in the command, with what is typed in it. */
export const chipFields = ({ seats, ante, dead }: Hand) =>
  ({
    ante,
    dead,
    ...Object.fromEntries(
      seats.flatMap((seat, at) => [
        [`seats.${at}.bet`, seat.bet],
        [`seats.${at}.ante`, seat.ante],
      ]),
    ),
  }) as Record<string, string>;

export const commandFor = (
  hand: Hand,
  identify: (name: string) => string,
): Schemas["SettleShowdown"] => ({
  type: "showdown",
  board: hand.board,
  dead: chipsIn(hand.dead),
  seats: hand.seats.map(({ name, cards, bet, ante, folded }) => ({
    name: identify(name),
    cards,
    bet: chipsIn(bet),
    ante: chipsIn(ante.trim() || hand.ante),
    folded,
  })),
});

export function handIn(event: Schemas["StoredEvent"]): Hand {
  const { board, dead, seats } = event.data as Shown;
  const usual = tablesAnte(seats.map(({ ante = 0 }) => ante));
  return {
    board,
    dead: typed(dead),
    ante: typed(usual),
    seats: seats.map(({ player, cards, bet, ante = 0, folded }, key) => ({
      key,
      name: player.name,
      cards,
      bet: typed(bet),
      ante: ante === usual ? "" : String(ante),
      folded,
    })),
  };
}

/** Whether the event booked this very hand, whatever the order of its seats and cards. */
export function isBookedIn(event: Schemas["StoredEvent"], hand: Hand): boolean {
  if (event.type !== "CardsShown") return false;
  const booked = handIn(event);
  const sorted = (cards: string) => cardsIn(cards).sort().join();
  const isSame = (typed: Seat, seat: Seat) =>
    [nameKey(seat.name), ""].includes(nameKey(typed.name)) &&
    chipsIn(typed.bet) === chipsIn(seat.bet) &&
    typed.folded === seat.folded &&
    (typed.folded || sorted(typed.cards) === sorted(seat.cards));
  return (
    sorted(hand.board) === sorted(booked.board) &&
    hand.seats.length === booked.seats.length &&
    hand.seats.every((typed) => booked.seats.some((seat) => isSame(typed, seat)))
  );
}
