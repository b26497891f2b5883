/** The one table in which the shared parts of the page find what is particular to a kind of game. */

import type { ParseKeys, TFunction } from "i18next";
import type { ComponentType } from "react";
import type { Game, Schemas } from "./api/types";
import { formatDay, formatMoment, wordsOf } from "./app/formats";
import { dice } from "./dice/kind";
import { ledger } from "./ledger/kind";
import { plugin } from "./plugin/kind";
import { poker } from "./poker/kind";
import { tennis } from "./tennis/kind";
import { yahtzee } from "./yahtzee/kind";

/** A line of a game's card in a list. */
export type Line = { name: string; score: string; now?: string; won?: boolean; marks?: string[] };
type Screen<G, More = object> = ComponentType<{ game: G } & More>;

export type Kind<G extends Game = Game> = {
  /** An outline of 24 by 24. */
  icon: string;
  /** Its tile on the start page, with a second link below it. */
  starter?: { also: ParseKeys; href: string };
  /** The forms that open it, by their last step under `/new/`. */
  openings?: Record<string, ComponentType>;
  /** Its pages that need no game, by their paths. */
  pages?: Record<string, ComponentType>;

  /** Without it, a game is called by its kind. */
  title?: (game: G, t: TFunction) => string | null | undefined;
  /** What heads its card, if not its title. */
  caption?: (game: G, t: TFunction) => string;
  /** The day on which it was played, if it records one. */
  date?: (game: G) => string | null | undefined;
  status?: (game: G, t: TFunction) => string | undefined;
  lines: (game: G, t: TFunction) => Line[];
  players?: (game: G) => string[];
  /** The id of the player at a place among those, if their name would also mean another. */
  idAt?: (game: G, place: number) => string | null | undefined;
  /** The seats that can each have a link. */
  seats?: (game: G) => { name: string; seat: number }[];
  /** Present if a rename can make two players one. It finds whether they played each other. */
  haveMet?: (game: G, one: string, other: string) => Promise<boolean>;
  describe: (event: Schemas["StoredEvent"], game: G, t: TFunction) => string;

  /** The name of the tab that has `Play`. */
  tab: ParseKeys;
  Play: Screen<G, { mayScore: boolean }>;
  /** A screen of its own for the scorer, with the game as that last had it, for a start offline. */
  pad?: { Pad: Screen<G>; lastSeen: (id: string) => G | undefined };
  /** A game as it stood earlier, beside the `latest`. */
  Past: Screen<G, { latest: G }>;
  /** What the list of events says beside one. */
  AtEvent?: Screen<G, { version: number }>;
  /** What stands above the corrections, and those of its own. */
  Board?: Screen<G>;
  Corrections?: Screen<G, { onlyScores?: boolean }>;
  sharing?: { hasOverlay: boolean; table: { file: string; label: ParseKeys } };

  /** The figures of a career that a player's page shows. */
  career?: string[];
  /** Present if it has a leaderboard. */
  board?: { hasTies?: boolean; isRated?: boolean };
  /** Present if the page can set up a competition of it. */
  competes?: { counts: string[]; choice: "format" | "realDice"; takesResults?: boolean };
};

/** An entry takes only games of its own kind, so it is looked up by `kindOf`. */
export const KINDS = { tennis, poker, ledger, yahtzee, dice } as unknown as Record<string, Kind>;

export const isBuiltIn = (kind: string) => Object.keys(KINDS).includes(kind);

export const kindOf = ({ kind }: { kind: string }) =>
  isBuiltIn(kind) ? (KINDS[kind] as Kind) : plugin;

/** The built-in kinds that have a certain part, each with that part. */
export const kindsWith = <Part extends keyof Kind>(part: Part) =>
  Object.entries(KINDS).flatMap(([name, kind]) =>
    kind[part] ? [[name, kind[part] as NonNullable<Kind[Part]>] as const] : [],
  );

/** A plug-in's `table-tennis` reads "Table tennis". */
export const kindName = (kind: string, t: TFunction) =>
  t(`kind.${kind}`, { defaultValue: wordsOf(kind) });

export const titleOf = (game: Game, t: TFunction) =>
  kindOf(game).title?.(game, t) ?? kindName(game.kind, t);

export const playersOf = (game: Game) => kindOf(game).players?.(game) ?? [];

/** The day on which a game was played, or else opened, in words. */
export function dayOf(game: Game) {
  const date = kindOf(game).date?.(game);
  return date ? formatDay(date) : formatMoment(game.opened_at, { dateStyle: "medium" });
}
