/** A name that was entered at one version of a game follows that game's later renames. */

import { nameKey } from "../players/names";
import { readEvents } from "./reads";
import type { Schemas } from "./types";

type StoredEvent = Schemas["StoredEvent"];
type Player = Schemas["Player"];

export type Renamed = { old: string; new: Player; which?: number };
export type Joined = { names: Player[]; person: Player };

/** The fields in which a command names a player. */
const NAMING = ["name", "player"];
export const RENAMING = ["Renamed", "PlayersJoined"];

/** The events that no undo among them has taken back. */
export function stillStanding(events: StoredEvent[]) {
  const kept: StoredEvent[] = [];
  for (const event of events) {
    if (event.type !== "Undone") kept.push(event);
    else while ((kept[kept.length - 1]?.version ?? 0) > Number(event.data.to)) kept.pop();
  }
  return kept;
}

const isCalled = ({ id, name }: Player, it: string) => it === id || nameKey(it) === nameKey(name);

const isSame = (one: Player, other: Player) =>
  one.id && other.id ? one.id === other.id : isCalled(one, other.name);

/** The rename of one of several namesakes says nothing about their name. */
const renameIn = ({ type, data }: StoredEvent) =>
  type === "Renamed" && !data.which ? (data as Renamed) : undefined;

export function afterEvent(player: Player, event: StoredEvent): Player {
  const rename = renameIn(event);
  if (rename && isCalled(player, rename.old)) return rename.new;
  const joined = event.type === "PlayersJoined" ? (event.data as Joined) : undefined;
  return joined?.names.some(({ name }) => isCalled(player, name)) ? joined.person : player;
}

/** Who a name or an id of the version `since` has become, if `readSince`'s events changed that. */
export function playerAfter(events: StoredEvent[], since: number, given: string) {
  const then = stillStanding(events.filter(({ version }) => version <= since));
  const now = stillStanding(events);
  const kept = now.filter(({ version }) => version <= since);

  function beforeEvent(player: Player, event: StoredEvent): Player {
    const rename = renameIn(event);
    // When two who were joined are parted again, each keeps their own name.
    if (!rename || !isSame(player, rename.new) || playersIn(kept).some((it) => isSame(it, player)))
      return player;
    return playersIn(kept).find(({ id }) => id === rename.old) ?? { name: rename.old };
  }

  const latestFirst = playersIn(then).reverse();
  const meant = latestFirst.find((it) => isCalled(it, given)) ?? { name: given };
  const earlier = then.slice(kept.length).reduceRight(beforeEvent, meant);
  const player = now.slice(kept.length).reduce(afterEvent, earlier);
  return player === meant ? undefined : player;
}

/** A game's events up to a version, if those after `since` may have changed a name. Else none. */
export async function readSince(id: string, since: number, version: number) {
  const later = await readEvents(id, since + 1, version);
  const mayRename = ({ type, data }: StoredEvent) =>
    type === "Undone" ? Number(data.to) < since : RENAMING.includes(type);
  return later.some(mayRename) ? [...(await readEvents(id, 1, since)), ...later] : [];
}

/** A command that was made at one version, as it is meant at another. It is the same each time. */
export async function renamedFor<Sent>(command: Sent, id: string, since: number, version: number) {
  const json = JSON.stringify(command);
  if (since >= version || !NAMING.some((field) => json.includes(`"${field}":"`))) return command;
  const events = await readSince(id, since, version);
  return JSON.parse(json, (field, it) => {
    const player =
      NAMING.includes(field) && typeof it === "string" && playerAfter(events, since, it);
    return player ? (player.id ?? player.name) : it;
  }) as Sent;
}

function playersIn(value: unknown): Player[] {
  if (typeof value !== "object" || !value) return [];
  return "name" in value && typeof value.name === "string"
    ? [value as Player]
    : Object.values(value).flatMap(playersIn);
}
