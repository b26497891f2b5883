import type { Schemas } from "../api/types";

/** The seats that are not the computer's. */
export const peopleOf = ({ players, computers }: Schemas["YahtzeeView"]) =>
  players
    .map((name, at) => ({ name, seat: at + 1 }))
    .filter(({ seat }) => !computers.includes(seat));
