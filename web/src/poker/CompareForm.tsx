import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import type { Writing } from "../api/writes";
import { useDraft } from "../app/drafts";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { CardsField } from "./CardsField";

type Props = {
  /** The name of its draft. */
  name: string;
  deck?: string;
  onCompare: (command: Schemas["CompareHands"]) => void;
  request: Writing;
  children?: ReactNode;
};

export function CompareForm({ name, deck, onCompare, request, children }: Props) {
  const { t } = useTranslation();
  const [{ one, two }, change] = useDraft(name, { one: "", two: "" });
  const errors = errorsByField(request.error, ["hands.0", "hands.1"]);

  return (
    <Form
      action={t("poker.compare")}
      onSubmit={() => onCompare({ type: "compare", hands: [one, two] })}
      request={request}
      entered={[one, two, deck]}
      error={errors.form}
    >
      <p className="muted">{t("poker.typing")}</p>
      <CardsField
        label={t("poker.hand", { number: 1 })}
        size={5}
        deck={deck}
        value={one}
        onChange={(cards) => change({ one: cards })}
        error={errors["hands.0"]}
      />
      <CardsField
        label={t("poker.hand", { number: 2 })}
        size={5}
        deck={deck}
        value={two}
        onChange={(cards) => change({ two: cards })}
        error={errors["hands.1"]}
      />
      {children}
    </Form>
  );
}
