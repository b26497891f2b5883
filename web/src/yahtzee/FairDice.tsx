import { useTranslation } from "react-i18next";
import type { Command, Yahtzee } from "../api/types";
import { useDraft } from "../app/drafts";
import { Die, PLACES } from "../dice/Die";

/** Places in the row of dice, for each of a turn's rolls by the number that are left after it. */
type Places = Record<number, number[] | undefined>;

const NOTHING = { kept: {} as Places, held: {} as Places };

/** A roll lists the kept dice first. This puts them back where the player left them. */
function inPlace(dice: number[], held: number[]): (number | undefined)[] {
  const [kept, thrown] = [dice.slice(0, held.length), dice.slice(held.length)];
  return PLACES.map((place) => (held.includes(place) ? kept.shift() : thrown.shift()));
}

type Props = { game: Yahtzee; send: (move: Command, words: string) => void; busy: boolean };

export function FairDice({ game: { id, state }, send, busy }: Props) {
  const { t } = useTranslation();
  const [turn, left] = [`${state.round}.${state.turn}`, state.rolls_left];
  const [now, change] = useDraft(`dice:${id}`, NOTHING, turn);

  const kept = now.kept[left] ?? [];
  const faces = inPlace(state.dice, kept);
  const held = now.held[left] ?? kept;
  const mayHold = state.dice.length > 0 && left > 0;

  function toggle(place: number) {
    const places = PLACES.filter((other) => held.includes(other) !== (other === place));
    change({ held: { ...now.held, [left]: places } });
  }

  function roll() {
    if (busy) return;
    change({ kept: { ...now.kept, [left - 1]: held } });
    send({ type: "roll", keep: held.flatMap((place) => faces[place] ?? []) }, t("dice.roll"));
  }

  return (
    <>
      <div className="dice" data-repeats>
        {PLACES.map((place) => (
          <button
            key={place}
            type="button"
            aria-label={t("dice.hold", { place: place + 1, face: faces[place] ?? "–" })}
            className={kept.includes(place) ? undefined : "thrown"}
            aria-pressed={mayHold && held.includes(place)}
            disabled={!mayHold}
            onClick={() => toggle(place)}
          >
            <Die key={kept.includes(place) ? "kept" : `${turn}.${left}`} face={faces[place]} />
          </button>
        ))}
      </div>
      <button
        type="button"
        className="roll"
        disabled={!state.rolls_left || held.length === PLACES.length}
        aria-disabled={busy}
        onClick={roll}
      >
        {state.rolls_left ? t("dice.roll") : t("dice.chooseBox")}
      </button>
    </>
  );
}
