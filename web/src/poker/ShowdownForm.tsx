import { useTranslation } from "react-i18next";
import { ifPrompt, Problem } from "../api/client";
import type { Command, Table } from "../api/types";
import type { Writing } from "../api/writes";
import { formatList } from "../app/formats";
import { lastMoveAt } from "../game/undoing";
import { useIdentify } from "../players/NameField";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { withChange, without, withRow } from "../ui/rows";
import { CardsField } from "./CardsField";
import { ChipsField, chipsIn } from "./ChipsField";
import { cardsIn } from "./cards";
import { EquityNote, useEquity } from "./equity";
import { chipFields, commandFor, isBookedIn, NEW_SEAT, withNames } from "./hands";
import { SeatFields } from "./SeatFields";
import { useHand } from "./useHand";

const [FEWEST_SEATS, MOST_SEATS] = [2, 10];

type Props = {
  table: Table;
  onSettle: (command: Command, words: string) => void;
  request: Writing;
};

export function ShowdownForm({ table, onSettle, request }: Props) {
  const { t } = useTranslation();
  const [identify, { rules, totals }] = [useIdentify(), table.state];
  const { hand, isCurrent, change } = useHand(table);
  const { seats, board } = hand;

  const live = seats.filter((seat) => !seat.folded);
  const folded = seats.filter((seat) => seat.folded).map((seat) => seat.cards);
  const equity = useEquity(
    rules,
    live.map((seat) => seat.cards),
    board,
    folded.join(" "),
  );
  const dealt = [board, ...seats.map((seat) => seat.cards)].flatMap(cardsIn);
  const errors = errorsByField(request.error, [
    ...(rules.board_cards ? ["board"] : []),
    ...Object.keys(chipFields(hand)),
    ...seats.flatMap((_, at) => [`seats.${at}.name`, `seats.${at}.cards`]),
  ]);
  const named = () =>
    withNames(hand, Object.keys(totals), (number) => t("players.numbered", { number }));

  async function settle() {
    const unread = Object.entries(chipFields(hand)).filter(
      ([, typed]) => chipsIn(typed) === undefined,
    );
    if (unread.length)
      return request.refuse(
        refusalOf(
          "not_chips",
          unread.map(([path]) => path),
        ),
      );
    if (!isCurrent) return request.refuse(new Problem(409, "", "version_conflict"));
    const whole = named();
    const idle = whole.seats
      .filter((seat) => !seat.folded && !chipsIn(seat.bet) && !chipsIn(seat.ante))
      .map(({ name }) => name);
    const last = await ifPrompt(lastMoveAt(table.id, table.version));
    const question =
      last && isBookedIn(last, hand)
        ? t("poker.sameHand")
        : idle.length && t("poker.noBet", { count: idle.length, names: formatList(idle) });
    if (question && !(await confirmed(question, t("poker.settleAnyway")))) return;
    change(whole);
    const names = formatList(whole.seats.map(({ name }) => name));
    onSettle(commandFor(whole, identify), t("poker.event.shown", { names }));
  }

  function moveButton() {
    const all = named().seats;
    change({ seats: [...all.slice(1), ...all.slice(0, 1)] });
  }

  return (
    <Form
      action={t("poker.settle")}
      onSubmit={settle}
      request={request}
      entered={hand}
      error={errors.form}
      enterMovesOn
      secondary={
        <>
          {seats.length < MOST_SEATS && (
            <button
              type="button"
              data-repeats
              onClick={() => change({ seats: withRow(seats, NEW_SEAT) })}
            >
              {t("poker.addSeat")}
            </button>
          )}
          <button type="button" onClick={moveButton}>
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
          onChange={(cards) => change({ board: cards })}
          error={errors.board}
        />
      )}
      {seats.map((seat, at) => (
        <SeatFields
          key={seat.key}
          number={at + 1}
          seat={seat}
          rules={rules}
          dealt={dealt}
          tableAnte={hand.ante}
          equity={equity.data?.hands[live.indexOf(seat)]?.equity}
          errors={errors}
          onChange={(fields) => change({ seats: withChange(seats, seat.key, fields) })}
          onRemove={
            seats.length > FEWEST_SEATS
              ? () => change({ seats: without(seats, seat.key) })
              : undefined
          }
        />
      ))}
      <EquityNote equity={equity} />
      <div className="pair">
        <ChipsField
          label={t("poker.tableAnte")}
          value={hand.ante}
          onChange={(ante) => change({ ante })}
          error={errors.ante}
        />
        <ChipsField
          label={t("poker.dead")}
          value={hand.dead}
          onChange={(dead) => change({ dead })}
          error={errors.dead}
        />
      </div>
      {seats[0]?.name && (
        <p className="muted" role="status">
          {t("poker.buttonAt", {
            name: seats[seats.length - 1]?.name || t("poker.seat", { number: seats.length }),
          })}
        </p>
      )}
    </Form>
  );
}
