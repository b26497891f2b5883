import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { CardsField } from "./CardsField";

type Props = {
  deck?: string;
  onCompare: (command: Schemas["CompareHands"]) => void;
  request: { isPending: boolean; error: Error | null };
  children?: ReactNode;
};

export function CompareForm({ deck, onCompare, request, children }: Props) {
  const { t } = useTranslation();
  const [one, setOne] = useState("");
  const [two, setTwo] = useState("");
  const errors = blame(request.error, ["hands.0", "hands.1"]);

  return (
    <Form
      action={t("poker.compare")}
      onSubmit={() => onCompare({ type: "compare", hands: [one, two] })}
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
        error={errors["hands.0"]}
      />
      <CardsField
        label={t("poker.hand", { number: 2 })}
        size={5}
        deck={deck}
        value={two}
        onChange={setTwo}
        error={errors["hands.1"]}
      />
      {children}
    </Form>
  );
}
