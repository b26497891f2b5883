import type { Schemas } from "../api/types";

type Player = Schemas["RegisteredPlayer"];

export const nameKey = (name: string) =>
  name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

export const isCalled = (player: Player, name: string) =>
  player.id === name || nameKey(player.name) === nameKey(name);

export const playerPath = (nameOrId: string) => `/players/${encodeURIComponent(nameOrId)}`;

/** All who have a name or an id now, or else whoever had it before a rename or a merge. */
export function answeringTo(players: Player[], name: string): Player[] {
  const holders = players.filter((player) => isCalled(player, name));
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
  return player && !isCalled(player, name) ? player.name : name;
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
