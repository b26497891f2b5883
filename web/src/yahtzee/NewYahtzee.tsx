import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { useOpening } from "../api/writes";
import { useDraft } from "../app/drafts";
import { NameField, useLineUp } from "../players/NameField";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Segments, Select } from "../ui/fields";
import { withChange, without, withRow } from "../ui/rows";

type State = Schemas["YahtzeeView"];

const MOST_SEATS = 8;
const DICE = ["fair", "manual"] as const;
const JOKERS = ["forced", "free", "none"] as const;
const EMPTY = {
  rows: [{ key: 0, name: "", computer: false }],
  dice: "fair" as State["dice_kind"],
  joker: "forced" as State["joker"],
};

export function NewYahtzee() {
  const { t } = useTranslation();
  const [draft, change, forget] = useDraft("yahtzee", EMPTY);
  const { rows, dice, joker } = draft;
  const [opening, lineUp] = [useOpening("yahtzee", "", forget), useLineUp()];
  const add = (computer: boolean) => change({ rows: withRow(rows, { name: "", computer }) });

  const seats = rows.map((row, at) => ({
    ...row,
    number: at + 1,
    place: `players.${at}`,
    label: t(row.computer ? "dice.new.computer" : "players.numbered", { number: at + 1 }),
  }));
  const errors = errorsByField(
    opening.error,
    seats.map(({ place }) => place),
  );

  async function start() {
    const players = await lineUp(seats.map(({ name, label }) => name.trim() || label));
    if (!players) return;
    const computers = seats.filter((seat) => seat.computer).map((seat) => seat.number);
    opening.write({ kind: "yahtzee", players, computers, dice, joker });
  }

  return (
    <Form
      action={t("begin")}
      onSubmit={start}
      request={opening}
      entered={draft}
      error={errors.form}
    >
      {seats.map(({ key, name, label, place }) => (
        <NameField
          key={key}
          label={label}
          placeholder={t("name")}
          value={name}
          onChange={(typed) => change({ rows: withChange(rows, key, { name: typed }) })}
          error={errors[place]}
          addon={
            seats.length > 1 && (
              <button type="button" onClick={() => change({ rows: without(rows, key) })}>
                {t("remove")}
              </button>
            )
          }
        />
      ))}
      {seats.length < MOST_SEATS && (
        <div className="row" data-repeats>
          <button type="button" onClick={() => add(false)}>
            {t("dice.new.addPlayer")}
          </button>
          <button type="button" onClick={() => add(true)}>
            {t("dice.new.addComputer")}
          </button>
        </div>
      )}
      <Segments
        label={t("nav.dice")}
        value={dice}
        options={DICE.map((kind) => [kind, t(`dice.new.${kind}`)])}
        onChange={(kind) => change({ dice: kind })}
      />
      <Select
        label={t("dice.new.joker")}
        value={joker}
        options={JOKERS.map((rule) => [rule, t(`dice.new.jokers.${rule}`)])}
        onChange={(rule) => change({ joker: rule })}
      />
    </Form>
  );
}
