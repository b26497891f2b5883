import { useState } from "react";
import { useTranslation } from "react-i18next";
import { randomText } from "../api/client";
import type { Command, Yahtzee } from "../api/types";
import { Die, PLACES } from "../dice/Die";

/** Places in the row of dice, as of one version of the game. */
type Holding = { version: number; places: number[] };

const NOTHING: Holding = { version: 0, places: [] };

/** A roll lists the kept dice first. This puts them back where the player left them. */
function inPlace(dice: number[], held: number[]): (number | undefined)[] {
  const [kept, thrown] = [dice.slice(0, held.length), dice.slice(held.length)];
  return PLACES.map((place) => (held.includes(place) ? kept.shift() : thrown.shift()));
}

export function FairDice({ game, send }: { game: Yahtzee; send: (move: Command) => void }) {
  const { t } = useTranslation();
  const { state, version } = game;
  const [rolls, setRolls] = useState<Holding[]>([]);
  const [chosen, setChosen] = useState(NOTHING);

  const kept = (state.dice.length && rolls.find((roll) => roll.version === version)?.places) || [];
  const faces = inPlace(state.dice, kept);
  const held = chosen.version === version ? chosen.places : kept;
  const mayHold = state.dice.length > 0 && state.rolls_left > 0;

  function toggle(place: number) {
    const places = PLACES.filter((other) => held.includes(other) !== (other === place));
    setChosen({ version, places });
  }

  function roll() {
    setRolls([
      { version, places: kept },
      { version: version + 1, places: held },
    ]);
    // The salt is what stops the service from choosing a seed that suits it.
    send({ type: "roll", keep: held.flatMap((place) => faces[place] ?? []), salt: randomText() });
  }

  return (
    <>
      <div className="dice">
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
            <Die key={kept.includes(place) ? "kept" : version} face={faces[place]} />
          </button>
        ))}
      </div>
      <button
        type="button"
        className="roll"
        disabled={!state.rolls_left || held.length === PLACES.length}
        onClick={roll}
      >
        {state.rolls_left ? t("dice.roll") : t("dice.chooseBox")}
      </button>
    </>
  );
}
