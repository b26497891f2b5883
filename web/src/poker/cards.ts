export const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" } as const;
export const RANKS = "23456789TJQKA";

export type Suit = keyof typeof SUITS;

export const shownRank = (rank: string) => (rank === "T" ? "10" : rank);

/** The cards that can be made out in what was typed. Only the service decides what is valid. */
export function cardsIn(typed: string): string[] {
  const text = Object.entries(SUITS).reduce(
    (spelt, [letter, symbol]) => spelt.replaceAll(symbol, letter),
    typed.toUpperCase().replaceAll("10", "T"),
  );
  return text.match(/[2-9TJQKA][SHDC]/g) ?? [];
}

/** "TS AH" as "10♠ A♥". */
export const withSymbols = (cards: string) =>
  cardsIn(cards)
    .map((card) => shownRank(card.charAt(0)) + SUITS[card.charAt(1) as Suit])
    .join(" ");
