/** A name that was entered at one version of a game follows that game's later renames. */

import { nameKey } from "../players/names";
import { readEvents } from "./reads";
import type { Schemas } from "./types";

type StoredEvent = Schemas["StoredEvent"];
type Player = Schemas["Player"];

export type Renamed = { old: string; new: Player; which?: number };
export type Joined = { names: Player[]; person: Player };

/** The fields in which commands and events name a player. */
const NAMING = ["name", "player"];

/** The events that no undo among them has taken back. */
export function stillStanding(events: StoredEvent[]) {
  const kept: StoredEvent[] = [];
  for (const event of events) {
    if (event.type !== "Undone") kept.push(event);
    else while ((kept[kept.length - 1]?.version ?? 0) > Number(event.data.to)) kept.pop();
  }
  return kept;
}

const isCalled = ({ id, name }: Player, it?: string | null) =>
  it != null && (it === id || nameKey(it) === nameKey(name));

/** The rename of one of several namesakes says nothing about their name. */
const renameIn = ({ type, data }: StoredEvent) =>
  type === "Renamed" && !data.which ? (data as Renamed) : undefined;

export function afterEvent(player: Player, event: StoredEvent): Player {
  const rename = renameIn(event);
  if (rename && isCalled(player, rename.old)) return rename.new;
  const joined = event.type === "PlayersJoined" ? (event.data as Joined) : undefined;
  return joined?.names.some(({ name }) => isCalled(player, name)) ? joined.person : player;
}

/** Who a name that was right at the version `since` is, by the end of what `readSince` gave. */
export function playerAfter(events: StoredEvent[], since: number, name: string): Player {
  const then = stillStanding(events.filter(({ version }) => version <= since));
  const now = stillStanding(events);
  const kept = now.filter(({ version }) => version <= since);

  function beforeEvent(player: Player, event: StoredEvent): Player {
    const rename = renameIn(event);
    if (!rename || ![rename.new.id, rename.new.name].some((it) => isCalled(player, it)))
      return player;
    // When two who were joined are parted again, each keeps their own name.
    const hadIt = namesIn(kept).some((it) => isCalled(rename.new, it));
    return hadIt ? player : { name: rename.old };
  }

  const earlier = then.slice(kept.length).reduceRight(beforeEvent, { name });
  return now.slice(kept.length).reduce(afterEvent, earlier);
}

/** The events after one version up to another, and all before if an undo reaches back to them. */
export async function readSince(id: string, since: number, version: number) {
  const later = await readEvents(id, since + 1, version);
  const reachesBack = later.some(({ type, data }) => type === "Undone" && Number(data.to) < since);
  return reachesBack ? [...(await readEvents(id, 1, since)), ...later] : later;
}

/** A command that was made at one version, as it is meant at another. It is the same each time. */
export async function renamedFor<Sent>(command: Sent, id: string, since: number, version: number) {
  if (since >= version || !namesIn(command).length) return command;
  const events = await readSince(id, since, version);
  return withNames(command, (name) => {
    const player = playerAfter(events, since, name);
    return player.id ?? player.name;
  });
}

const withNames = <Value>(value: Value, change: (name: string) => string): Value =>
  JSON.parse(JSON.stringify(value), (field, it) =>
    NAMING.includes(field) && typeof it === "string" ? change(it) : it,
  );

function namesIn(value: unknown): string[] {
  const names: string[] = [];
  withNames(value, (name) => {
    names.push(name);
    return name;
  });
  return names;
}
