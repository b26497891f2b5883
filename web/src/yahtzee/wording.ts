import type { TFunction } from "i18next";
import { type Box, nameAt, type Schemas } from "../api/types";

type State = Schemas["YahtzeeView"];
type Data = {
  seat?: number;
  dice: number[];
  keep?: number[];
  box: Box;
  points: number;
  bonus: number;
};

export const UPPER_BOXES = ["ones", "twos", "threes", "fours", "fives", "sixes"] as const;

export const endedEarly = ({ players }: State, seat: number | null | undefined, t: TFunction) =>
  seat ? t("dice.givenUpBy", { name: nameAt(players, seat) }) : t("dice.givenUp");

export function describeEventOf(event: Schemas["StoredEvent"], state: State, t: TFunction): string {
  const data = event.data as Data;
  const name = nameAt(state.players, data.seat);
  switch (event.type) {
    case "RealDiceRolled":
    case "FairDiceRolled": {
      const [dice, kept] = [data.dice.join(" "), data.keep?.join(" ")];
      return kept
        ? t("dice.event.rerolled", { name, kept, dice })
        : t("dice.event.rolled", { name, dice });
    }
    case "BoxScored":
    case "ComputerScored": {
      const points = data.bonus ? `${data.points} + ${data.bonus}` : data.points;
      return t("dice.event.scored", { name, points, box: t(`dice.box.${data.box}`) });
    }
    case "GameGivenUp":
      return endedEarly(state, data.seat, t);
    case "SeedRevealed":
      return t("dice.event.revealed");
    default:
      return event.type;
  }
}

/** Why the boxes that are offered are not the usual ones, if the dice are a Joker. */
export function explainJoker({ dice, joker, cards, turn, outcomes }: State, t: TFunction) {
  const [boxes, upper] = [cards[(turn ?? 0) - 1]?.boxes, UPPER_BOXES[(dice[0] ?? 0) - 1]];
  if (joker === "none" || !upper || new Set(dice).size > 1 || boxes?.yahtzee == null)
    return undefined;
  const box = t(`dice.box.${upper}`);
  if (boxes[upper] === null) return joker === "forced" ? t("dice.joker.upper", { box }) : undefined;
  const isOnlyUpper = Object.keys(outcomes).every((open) => UPPER_BOXES.some((it) => it === open));
  return t(`dice.joker.${isOnlyUpper ? "zero" : joker === "forced" ? "lower" : "any"}`, { box });
}
