/** What an undo would take back, and what one took back. Both are read from the events. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { readEvents } from "../api/reads";
import type { Command, Game, Schemas } from "../api/types";
import { describeEvent } from "./describeEvent";

type StoredEvent = Schemas["StoredEvent"];

const FINAL = ["FairDiceRolled", "ComputerScored", "SeedRevealed"];
const PASSED_OVER = ["Confirmed", "Disputed", "NameErased"];

const eventAt = async (id: string, version: number) =>
  (await readEvents(id, version, version))[0] as StoredEvent;

/** The last event that stands at a version, unless an undo cannot cross it. */
export async function undoableAt(id: string, version: number): Promise<StoredEvent | null> {
  const event = await eventAt(id, version);
  if (event.type === "Undone") return undoableAt(id, Number(event.data.to));
  if (PASSED_OVER.includes(event.type)) return undoableAt(id, version - 1);
  return event.version === 1 || FINAL.includes(event.type) ? null : event;
}

/** The commands that take back what ended a game, and keep any renames that came after. */
export async function reopening(id: string, version: number): Promise<Command[]> {
  const event = await undoableAt(id, version);
  if (event?.type !== "Renamed") return [{ type: "undo" }];
  const { old, new: player } = event.data as { old: string; new: Schemas["Player"] };
  const again: Command = { type: "rename", from: old, to: player.id ?? player.name };
  return [{ type: "undo" }, ...(await reopening(id, event.command - 1)), again];
}

/** The event at a version, or if that is an undo, the one that it took back. */
export async function newsAt(id: string, version: number) {
  const event = await eventAt(id, version);
  const isUndone = event.type === "Undone";
  return { event: isUndone ? await eventAt(id, Number(event.data.to) + 1) : event, isUndone };
}

export function useUndoable({ id, version }: Game, enabled = true) {
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["undoable", id, version],
    queryFn: () => undoableAt(id, version),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    enabled,
  });
  return { event: data, isCurrent: !isPlaceholderData };
}

/** What has just been taken back, or with `always`, whatever has just happened. */
export function News({ game, always }: { game: Game; always?: boolean }) {
  const { t } = useTranslation();
  const { data } = useQuery({
    queryKey: ["news", game.id, game.version],
    queryFn: () => newsAt(game.id, game.version),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const what = data && describeEvent(data.event, game, t);
  return (
    <p className={always ? "latest-move" : "taken-back"} role="status">
      {data?.isUndone ? t("takenBack", { what }) : always && what}
    </p>
  );
}
