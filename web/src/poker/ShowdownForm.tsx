import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { useIdentify } from "../players/NameField";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { useRows } from "../ui/useRows";
import { CardsField } from "./CardsField";
import { ChipsField } from "./ChipsField";
import { cardsIn } from "./cards";
import { EquityNote, useEquity } from "./equity";
import { type Seat, SeatFields } from "./SeatFields";

const [FEWEST_SEATS, MOST_SEATS] = [2, 10];
const NEW_HAND = { cards: "", bet: "", folded: false };

type Props = {
  state: Schemas["TableView"];
  /** Resolves to whether the hand was settled. */
  onSettle: (command: Schemas["SettleShowdown"]) => Promise<boolean>;
  request: { isPending: boolean; error: Error | null };
};

export function ShowdownForm({ state: { rules, last }, onSettle, request }: Props) {
  const { t } = useTranslation();
  const identify = useIdentify();
  const names = last && "names" in last ? last.names : ["", ""];
  const { rows, ...seats } = useRows<Seat>(names.map((name) => ({ name, ...NEW_HAND })));
  const [board, setBoard] = useState("");
  const [dead, setDead] = useState("");

  const live = rows.filter((seat) => !seat.folded);
  const equity = useEquity(
    rules,
    live.map((seat) => seat.cards),
    board,
  );
  const dealt = [board, ...rows.map((seat) => seat.cards)].flatMap(cardsIn);
  const errors = blame(request.error, [
    ...(rules.board_cards ? ["board"] : []),
    "dead",
    ...rows.flatMap((_, at) => ["name", "bet", "cards"].map((field) => `seats.${at}.${field}`)),
  ]);

  async function settle() {
    const named = rows.map((seat, at) => ({
      ...seat,
      name: seat.name.trim() || t("poker.seat", { number: at + 1 }),
    }));
    const settled = await onSettle({
      type: "showdown",
      board,
      dead: Number(dead),
      seats: named.map(({ name, cards, bet, folded }) => ({
        name: identify(name),
        cards,
        bet: Number(bet),
        folded,
      })),
    });
    if (!settled) return;
    seats.changeAll(NEW_HAND);
    setBoard("");
  }

  return (
    <Form
      action={t("poker.settle")}
      onSubmit={settle}
      busy={request.isPending}
      error={errors.form}
      secondary={
        <>
          {rows.length < MOST_SEATS && (
            <button type="button" onClick={() => seats.add({ name: "", ...NEW_HAND })}>
              {t("poker.addSeat")}
            </button>
          )}
          <button type="button" onClick={seats.rotate}>
            {t("poker.moveButton")}
          </button>
        </>
      }
    >
      <p className="muted">
        {t("poker.typing")} {t("poker.seatOrder")}
      </p>
      {Boolean(rules.board_cards) && (
        <CardsField
          label={t("poker.board")}
          size={rules.board_cards ?? 0}
          deck={rules.deck}
          dealt={dealt}
          value={board}
          onChange={setBoard}
          error={errors.board}
        />
      )}
      {rows.map((seat, at) => (
        <SeatFields
          key={seat.key}
          number={at + 1}
          seat={seat}
          rules={rules}
          dealt={dealt}
          equity={equity.data?.hands[live.indexOf(seat)]?.equity}
          errors={errors}
          onChange={(change) => seats.change(seat.key, change)}
          onRemove={rows.length > FEWEST_SEATS ? () => seats.remove(seat.key) : undefined}
        />
      ))}
      <EquityNote equity={equity} />
      <ChipsField label={t("poker.dead")} value={dead} onChange={setDead} error={errors.dead} />
    </Form>
  );
}
