import type { TFunction } from "i18next";
import type { Game } from "../api/types";
import { wordsOf } from "../app/formats";
import { rulesName } from "../poker/wording";

export function titleOf({ kind, state }: Game, t: TFunction): string {
  if (kind === "tennis")
    return t("tennis.versus", { one: state.players[0], two: state.players[1] });
  if ((kind === "poker" || kind === "ledger") && state.title) return state.title;
  if (kind === "poker") return `${t("kind.poker")} · ${rulesName(state.rules, t)}`;
  return kindName(kind, t);
}

/** A plug-in's `table-tennis` reads "Table tennis". */
export const kindName = (kind: string, t: TFunction) =>
  t(`kind.${kind}`, { defaultValue: wordsOf(kind) });

export function playersOf({ kind, state }: Game): string[] {
  if (kind === "tennis") return state.sides.flat().map((player) => player.name);
  if (kind === "poker") return Object.keys(state.totals);
  if (kind === "ledger") return state.players.map(({ name }) => name);
  return kind === "yahtzee" ? state.players : [];
}
