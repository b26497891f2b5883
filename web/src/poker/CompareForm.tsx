import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { CardsField } from "./CardsField";
import { cardsIn } from "./cards";

type Props = {
  deck?: string;
  onCompare: (command: Schemas["CompareHands"]) => void;
  request: { isPending: boolean; error: Error | null };
  children?: ReactNode;
};

/** How a refusal may point at a hand: by quoting it, or by a card that it holds or repeats. */
function cluesTo(hand: string): string[] {
  const cards = cardsIn(hand);
  const repeated = cards.filter((card, at) => cards.indexOf(card) < at);
  return [
    `"${cards.join(" ")}"`,
    ...repeated.map((card) => `${card} appears twice`),
    ...cards.map((card) => `${card} is not in the deck`),
  ];
}

export function CompareForm({ deck, onCompare, request, children }: Props) {
  const { t } = useTranslation();
  const [one, setOne] = useState("");
  const [two, setTwo] = useState("");
  const [sent, setSent] = useState({ one, two });
  const errors = blame(request.error, {
    "hands #2": cluesTo(sent.two),
    "hands #1": cluesTo(sent.one),
  });

  function compare() {
    setSent({ one, two });
    onCompare({ type: "compare", hands: [one, two] });
  }

  return (
    <Form
      action={t("poker.compare")}
      onSubmit={compare}
      busy={request.isPending}
      error={errors.form}
    >
      <p className="muted">{t("poker.typing")}</p>
      <CardsField
        label={t("poker.hand", { number: 1 })}
        size={5}
        deck={deck}
        value={one}
        onChange={setOne}
        error={errors["hands #1"]}
      />
      <CardsField
        label={t("poker.hand", { number: 2 })}
        size={5}
        deck={deck}
        value={two}
        onChange={setTwo}
        error={errors["hands #2"]}
      />
      {children}
    </Form>
  );
}
