import { useTranslation } from "react-i18next";
import { SUITS, type Suit, shownRank } from "./cards";
import { describeCard } from "./wording";
import "./poker.css";

export function CardFace({ card }: { card: string }) {
  const suit = card.charAt(1) as Suit;
  return (
    <span className={`face suit-${suit}`} aria-hidden="true">
      <span>{shownRank(card.charAt(0))}</span>
      <span>{SUITS[suit]}</span>
    </span>
  );
}

/** `winning` picks out the cards that won, and dims the others. */
export function PlayingCards({ cards, winning }: { cards: string[]; winning?: string[] }) {
  const { t } = useTranslation();
  return (
    <ul className="playing-cards">
      {cards.map((card) => {
        const wins = winning?.includes(card);
        return (
          <li key={card} className={wins ? "winning" : winning ? "idle" : undefined}>
            <CardFace card={card} />
            <span className="unseen">
              {describeCard(card, t)}
              {wins && `, ${t("poker.winningCard")}`}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
