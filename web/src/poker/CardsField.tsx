import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { TextField } from "../ui/fields";
import { cardsIn, RANKS, SUITS } from "./cards";
import { CardFace } from "./PlayingCards";
import { describeCard } from "./wording";

type Props = {
  label: string;
  value: string;
  onChange: (cards: string) => void;
  /** The picker closes once it has this many. */
  size: number;
  deck?: string;
  /** Every card on the table, which nobody else can be dealt. */
  dealt?: string[];
  error?: Error;
};

/** Cards, typed as text or picked from the deck. */
export function CardsField({ size, deck = RANKS, dealt = [], ...field }: Props) {
  const { t } = useTranslation();
  const [picking, setPicking] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const held = cardsIn(field.value);

  function toggle(card: string) {
    const cards = held.includes(card) ? held.filter((other) => other !== card) : [...held, card];
    field.onChange(cards.join(" "));
    if (cards.length === size) {
      setPicking(false);
      opener.current?.focus();
    }
  }

  return (
    <div className="cards-field">
      <TextField
        {...field}
        autoCapitalize="characters"
        autoCorrect="off"
        spellCheck={false}
        addon={
          <button
            ref={opener}
            type="button"
            aria-label={`${t("poker.pick")}: ${field.label}`}
            aria-expanded={picking}
            onClick={() => setPicking(!picking)}
          >
            {t("poker.pick")}
          </button>
        }
      />
      {picking && (
        <div className="deck" data-repeats>
          {Object.keys(SUITS).map((suit) => (
            <div key={suit}>
              {[...deck].reverse().map((rank) => {
                const card = rank + suit;
                return (
                  <button
                    key={card}
                    type="button"
                    aria-pressed={held.includes(card)}
                    disabled={dealt.includes(card) && !held.includes(card)}
                    onClick={() => toggle(card)}
                  >
                    <CardFace card={card} />
                    <span className="unseen">{describeCard(card, t)}</span>
                  </button>
                );
              })}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
