import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { readEvents } from "../api/reads";
import type { Yahtzee } from "../api/types";
import { describeEventOf } from "./wording";

/** Three rolls and a box. */
const EVENTS_A_TURN = 4;

/** The computer plays in an instant, so its rolls stay to be read until a person moves again. */
export function ComputersTurns({ game: { id, version, state } }: { game: Yahtzee }) {
  const { t } = useTranslation();
  const first = Math.max(version - EVENTS_A_TURN * state.computers.length, 1);
  const { data = [] } = useQuery({
    queryKey: ["events", id, first, version],
    queryFn: () => readEvents(id, first, version),
    placeholderData: keepPreviousData,
    ...FOR_GOOD,
  });
  const moves = data.filter(({ type }) => type !== "SeedRevealed");
  const since = moves
    .map(({ data }) => state.computers.includes(Number(data.seat)))
    .lastIndexOf(false);
  // The line below says the very latest.
  const shown = moves.slice(since + 1).filter((event) => event.version < version);
  if (!shown.length) return null;
  return (
    <ol className="computers-turns" aria-label={t("dice.computersTurn")}>
      {shown.map((event) => (
        <li key={event.version} className={"box" in event.data ? "scored" : undefined}>
          {describeEventOf(event, state, t)}
        </li>
      ))}
    </ol>
  );
}
