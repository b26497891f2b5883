/** What an undo would take back, and what one took back. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { useQueue } from "../api/outbox";
import { readEvents } from "../api/reads";
import type { Game, Schemas } from "../api/types";
import { describeEvent } from "./describeEvent";

type StoredEvent = Schemas["StoredEvent"];

const PASSED_OVER = ["Confirmed", "Disputed", "NameErased"];

const eventAt = async (id: string, version: number) =>
  (await readEvents(id, version, version))[0] as StoredEvent;

/** The last move that stands at a version, or else the opening. */
export async function lastMoveAt(id: string, version: number): Promise<StoredEvent> {
  const event = await eventAt(id, version);
  if (event.type === "Undone") return lastMoveAt(id, Number(event.data.to));
  return PASSED_OVER.includes(event.type) ? lastMoveAt(id, version - 1) : event;
}

/** The event at a version, or if that is an undo, the one that it took back. */
async function newsAt(id: string, version: number) {
  const event = await eventAt(id, version);
  const isUndone = event.type === "Undone";
  return { event: isUndone ? await lastMoveAt(id, version - 1) : event, isUndone };
}

/** What this browser's key may take back. Only the service knows what is final, and whose. */
export async function readUndoable({ id, version }: Game) {
  const params = { path: { id }, query: { expected_version: version } };
  const request = api.GET("/api/v1/games/{id}/undoable", { params, headers: authorization(id) });
  return (await bodyOf(request)).event;
}

export function useUndoable(game: Game, enabled = true) {
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["undoable", game.id, game.version, authorization(game.id)],
    queryFn: () => readUndoable(game),
    placeholderData: keepPreviousData,
    enabled,
    ...FOR_GOOD,
  });
  return { event: data, isCurrent: !isPlaceholderData };
}

/** What has just been taken back, or with `always`, whatever happened, unless more waits. */
export function News({ game, always }: { game: Game; always?: boolean }) {
  const { t } = useTranslation();
  const { data } = useQuery({
    queryKey: ["news", game.id, game.version],
    queryFn: () => newsAt(game.id, game.version),
    ...FOR_GOOD,
  });
  const isOld = useQueue(game.id).writes.length > 0;
  const what = data && describeEvent(data.event, game, t);
  return (
    <p className={always ? "latest-move" : "taken-back"} role="status">
      {!isOld && (data?.isUndone ? t("takenBack", { what }) : always && what)}
    </p>
  );
}
