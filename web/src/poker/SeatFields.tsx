import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { formatPercent } from "../app/formats";
import { NameField } from "../players/NameField";
import { Checkbox } from "../ui/fields";
import { CardsField } from "./CardsField";
import { ChipsField } from "./ChipsField";
import type { Seat } from "./hands";

type Props = {
  number: number;
  seat: Seat;
  rules: Schemas["RuleSet"];
  dealt: string[];
  tableAnte: string;
  equity?: number;
  errors: Record<string, Error | undefined>;
  onChange: (change: Partial<Seat>) => void;
  onRemove?: () => void;
};

export function SeatFields({
  number,
  seat,
  rules,
  dealt,
  tableAnte,
  equity,
  errors,
  onChange,
  onRemove,
}: Props) {
  const { t } = useTranslation();
  return (
    <fieldset className="seat">
      <legend>{t("poker.seat", { number })}</legend>
      <div className="stakes">
        <NameField
          label={t("name")}
          value={seat.name}
          onChange={(name) => onChange({ name })}
          error={errors[`seats.${number - 1}.name`]}
        />
        <ChipsField
          label={t("poker.bet")}
          value={seat.bet}
          onChange={(bet) => onChange({ bet })}
          error={errors[`seats.${number - 1}.bet`]}
        />
        <ChipsField
          label={t("poker.ante")}
          placeholder={tableAnte || "0"}
          value={seat.ante}
          onChange={(ante) => onChange({ ante })}
          error={errors[`seats.${number - 1}.ante`]}
        />
      </div>
      <CardsField
        label={t("poker.cards")}
        size={rules.hole_cards ?? 5}
        deck={rules.deck}
        dealt={dealt}
        value={seat.cards}
        onChange={(cards) => onChange({ cards })}
        error={errors[`seats.${number - 1}.cards`]}
      />
      <div className="row spread">
        <Checkbox
          label={t("poker.folded")}
          value={seat.folded}
          onChange={(folded) => onChange({ folded })}
        />
        {equity !== undefined && (
          <span className="badge">{t("poker.equity", { share: formatPercent(equity, 1) })}</span>
        )}
        {onRemove && (
          <button type="button" className="quiet" onClick={onRemove}>
            {t("remove")}
          </button>
        )}
      </div>
    </fieldset>
  );
}
