import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { useOpening } from "../api/writes";
import { NameField, useIdentify } from "../players/NameField";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { Segments, Select } from "../ui/fields";
import { useRows } from "../ui/useRows";

type State = Schemas["YahtzeeView"];

const MOST_SEATS = 8;
const DICE = ["fair", "manual"] as const;
const JOKERS = ["forced", "free", "none"] as const;

export function NewYahtzee() {
  const { t } = useTranslation();
  const opening = useOpening();
  const identify = useIdentify();
  const { rows, add, change, remove } = useRows([{ name: "", computer: false }]);
  const [dice, setDice] = useState<State["dice_kind"]>("fair");
  const [joker, setJoker] = useState<State["joker"]>("forced");

  const seats = rows.map((row, at) => ({
    ...row,
    number: at + 1,
    place: `players.${at}`,
    label: t(row.computer ? "dice.new.computer" : "players.numbered", { number: at + 1 }),
  }));
  const errors = blame(
    opening.error,
    seats.map(({ place }) => place),
  );

  function start() {
    const players = seats.map(({ name, label }) => identify(name) || label);
    const computers = seats.filter((seat) => seat.computer).map((seat) => seat.number);
    opening.mutate({ kind: "yahtzee", players, computers, dice, joker });
  }

  return (
    <Form action={t("begin")} onSubmit={start} busy={opening.isPending} error={errors.form}>
      {seats.map(({ key, name, label, place }) => (
        <NameField
          key={key}
          label={label}
          placeholder={t("name")}
          value={name}
          onChange={(typed) => change(key, { name: typed })}
          error={errors[place]}
          addon={
            seats.length > 1 && (
              <button type="button" onClick={() => remove(key)}>
                {t("remove")}
              </button>
            )
          }
        />
      ))}
      {seats.length < MOST_SEATS && (
        <div className="row">
          <button type="button" onClick={() => add({ name: "", computer: false })}>
            {t("dice.new.addPlayer")}
          </button>
          <button type="button" onClick={() => add({ name: "", computer: true })}>
            {t("dice.new.addComputer")}
          </button>
        </div>
      )}
      <Segments
        label={t("nav.dice")}
        value={dice}
        options={DICE.map((kind) => [kind, t(`dice.new.${kind}`)])}
        onChange={setDice}
      />
      <Select
        label={t("dice.new.joker")}
        value={joker}
        options={JOKERS.map((rule) => [rule, t(`dice.new.jokers.${rule}`)])}
        onChange={setJoker}
      />
    </Form>
  );
}
