import type { Schemas } from "../api/types";

type Player = Schemas["RegisteredPlayer"];
type Named = Pick<Player, "id" | "name">;

export const nameKey = (name: string) =>
  name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

export const isCalled = (player: Named, name: string) =>
  player.id === name || nameKey(player.name) === nameKey(name);

export const playerPath = (nameOrId: string) => `/players/${encodeURIComponent(nameOrId)}`;

/** A name that tells namesakes apart, as `Sam (1)` for the one who was registered first. */
export function labelOf(players: Named[], { id, name }: Named): string {
  const namesakes = players.filter((other) => isCalled(other, name)).reverse();
  const number = namesakes.findIndex((other) => other.id === id) + 1;
  return namesakes.length > 1 && number ? `${name} (${number})` : name;
}

/** All who have a name, a label or an id now. */
export function calledSo(players: Player[], name: string): Player[] {
  const holders = players.filter((player) => isCalled(player, name));
  const [, shared, number] = name.match(/^(.+) \((\d+)\)\s*$/) ?? [];
  if (holders.length || !shared) return holders;
  const namesakes = players.filter((player) => isCalled(player, shared)).reverse();
  return namesakes.filter((_, at) => namesakes.length > 1 && at + 1 === Number(number));
}

/** All who have a name or an id now, or else whoever had it before a rename or a merge. */
export function answeringTo(players: Player[], name: string): Player[] {
  const holders = calledSo(players, name);
  const hadIt = ({ other_names = [] }: Player) =>
    other_names.some((it) => nameKey(it) === nameKey(name));
  return holders.length ? holders : players.filter(hadIt);
}

/** What two names share exactly if they are taken for one person. */
export function personIn(players: Player[], name: string): string {
  const [player, namesake] = answeringTo(players, name);
  return player && !namesake ? player.id : nameKey(name);
}

/** A name as it is now, if it was a registered player's before a rename or a merge. */
export function currentName(players: Player[], name: string): string {
  const [player] = answeringTo(players, name);
  return player && !calledSo(players, name).length ? player.name : name;
}

/** Numbers each name that would be taken for an earlier one's person, as in Sam and Sam 2. */
export function toldApart(players: Player[], names: string[]): string[] {
  const [typed, taken] = [names.map((name) => personIn(players, name)), new Set<string>()];
  return names.map((name) => {
    let [own, number] = [name, 1];
    const isTaken = (it: string) => taken.has(it) || (number > 1 && typed.includes(it));
    while (isTaken(personIn(players, own))) own = `${name} ${++number}`;
    taken.add(personIn(players, own));
    return own;
  });
}

/** Says which of the players of one name is at a place, from 1. A lone name has no number. */
export function whichNamesake(names: string[], at: number): number | undefined {
  const places = [...names.keys()].filter((other) => names[other] === names[at]);
  return places.length > 1 ? places.indexOf(at) + 1 : undefined;
}

/** Numbers the names that come more than once, as in `Sam (1)` and `Sam (2)`. */
export const numbered = (names: string[]) =>
  names.map((name, at) => {
    const which = whichNamesake(names, at);
    return which ? `${name} (${which})` : name;
  });
