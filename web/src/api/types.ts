import type { components } from "./schema";

export type Schemas = components["schemas"];

/** The OpenAPI document does not tie a game's `state` to its `kind`; this does. */
type GameOf<Kind, State> = Omit<Schemas["Game"], "kind" | "state"> & { kind: Kind; state: State };

export type Match = GameOf<"tennis", Schemas["MatchView"]>;
export type Table = GameOf<"poker", Schemas["TableView"]>;
export type Night = GameOf<"ledger", Schemas["NightView"]>;
export type Shaker = GameOf<"dice", Schemas["ShakerView"]>;
export type Yahtzee = GameOf<"yahtzee", Schemas["YahtzeeView"]>;
/** `unknown` stands for every other kind: a plug-in's, or a game that cannot be read. */
export type Game = Match | Table | Night | Shaker | Yahtzee | GameOf<"unknown", Schemas["View"]>;

export type Command = Exclude<Schemas["Commands"], unknown[]>;
export type Box = Schemas["Fill"]["box"];

/** The API numbers sides and seats from 1. */
export const nameAt = (names: readonly string[], place: number | null | undefined) =>
  names[(place ?? 0) - 1] ?? "";
