import type { TFunction } from "i18next";
import type { Renamed } from "../api/renames";
import type { Game, Schemas } from "../api/types";
import { kindOf } from "../kinds";

/** Puts an event into words. Those that every game has are worded here, and any other by its kind. */
export function describeEvent(event: Schemas["StoredEvent"], game: Game, t: TFunction): string {
  const { type, data } = event;
  if (type === "Unreadable") return t("history.unreadable");
  if (event.version === 1) return t("history.opened");
  if (type === "Undone") return t("history.undone", { to: data.to });
  if (type === "Voided") return t("history.voided");
  if (type === "Confirmed") return t("history.agreement.confirmed");
  if (type === "Disputed")
    return [t("history.agreement.disputed"), data.reason].filter(Boolean).join(": ");
  if (type === "NameErased") return t("history.erased");
  if (type === "Renamed")
    return t("history.renamed", { old: data.old, name: (data as Renamed).new.name });
  return kindOf(game).describe(event, game, t);
}
