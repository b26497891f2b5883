import { type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { type Box, nameAt, type Schemas } from "../api/types";
import { LOWER_BOXES } from "../dice/Shaker";
import { explainJoker, UPPER_BOXES } from "./wording";

type Props = { state: Schemas["YahtzeeView"]; chosen?: Box; onScore?: (box: Box) => void };

export function ScoreCard({ state, chosen, onScore }: Props) {
  const { t } = useTranslation();
  const scroller = useRef<HTMLElement>(null);

  useEffect(() => {
    const column = scroller.current?.querySelector<HTMLElement>("thead .to-move");
    if (!scroller.current || !column) return;
    const spare = scroller.current.clientWidth - column.offsetWidth;
    scroller.current.scrollLeft = column.offsetLeft - spare;
  }, [state.turn]);

  const seats = state.cards.map((card, at) => ({
    card,
    number: at + 1,
    name: state.players[at],
    toMove: state.turn === at + 1,
  }));

  const row = (label: string, cell: (seat: (typeof seats)[number]) => ReactNode, kind?: string) => (
    <tr key={label} className={kind}>
      <th scope="row">{label}</th>
      {seats.map((seat) => (
        <td key={seat.number} className={seat.toMove ? "to-move" : undefined}>
          {cell(seat)}
        </td>
      ))}
    </tr>
  );

  const boxRow = (box: Box) =>
    row(t(`dice.box.${box}`), ({ card, toMove }) => {
      const points = toMove ? state.outcomes[box] : undefined;
      if (points === undefined) return card.boxes[box];
      return (
        <button
          type="button"
          className={points ? "offer" : "offer nothing"}
          aria-label={t("dice.scoreAs", { points, box: t(`dice.box.${box}`) })}
          aria-pressed={chosen && chosen === box}
          disabled={!onScore}
          onClick={() => onScore?.(box)}
        >
          {points}
        </button>
      );
    });

  return (
    <div className="card-holder">
      {state.turn !== null && (
        <div className="above-card">
          <p className="whose" aria-hidden="true">
            <strong className="name">{nameAt(state.players, state.turn)}</strong>{" "}
            {state.dice.join(" ")}
          </p>
          <p className="joker" role="status">
            {explainJoker(state, t)}
          </p>
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: with many seats it scrolls, also by keyboard */}
      <section ref={scroller} className="panel score-card" aria-label={t("dice.card")} tabIndex={0}>
        <table>
          <thead>
            <tr>
              <td />
              {seats.map(({ number, name, toMove }) => (
                <th key={number} scope="col" className={toMove ? "to-move" : undefined}>
                  <span className="name">{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {UPPER_BOXES.map(boxRow)}
            {row(
              t("dice.bonus"),
              ({ card }) =>
                card.upper_bonus || (
                  <label className="toward-bonus">
                    {card.upper_subtotal}/{state.upper_goal}
                    <progress value={card.upper_subtotal} max={state.upper_goal} />
                  </label>
                ),
              "sum",
            )}
            {LOWER_BOXES.map(boxRow)}
            {state.cards.some((card) => card.yahtzee_bonus) &&
              row(t("dice.yahtzeeBonus"), ({ card }) => card.yahtzee_bonus)}
            {seats.length > 1 && (
              <tr className="sum names">
                <td />
                {seats.map(({ number, name }) => (
                  <td key={number}>
                    <span className="name" aria-hidden="true">
                      {name}
                    </span>
                  </td>
                ))}
              </tr>
            )}
            {row(t("dice.total"), ({ card }) => card.total, "sum total")}
          </tbody>
        </table>
      </section>
    </div>
  );
}
