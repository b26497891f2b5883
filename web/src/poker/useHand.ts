import { useQuery } from "@tanstack/react-query";
import { FOR_GOOD } from "../api/cache";
import { usePlayers } from "../api/reads";
import { playerAfter, readSince } from "../api/renames";
import type { Table } from "../api/types";
import { useDraft } from "../app/drafts";
import { currentName, labelOf } from "../players/names";
import { type Hand, nextHand } from "./hands";

/**
 * The hand that is being typed. What has not been touched comes from the table's latest showdown.
 *
 * Seats that were touched follow the renames since the version at which that was.
 */
export function useHand({ id, version, state }: Table) {
  const players = usePlayers().data ?? [];
  const seated = (state.seated ?? []).map((it) => ({
    ...it,
    name: labelOf(players, { id: it.id ?? "", name: currentName(players, it.name) }),
  }));
  const [{ since, ...typed }, keep, forget] = useDraft(`hand:${id}`, {
    ...nextHand(seated),
    since: version,
  });
  const { data: later } = useQuery({
    queryKey: ["since", id, since, version],
    queryFn: () => readSince(id, since, version),
    enabled: since < version,
    ...FOR_GOOD,
  });
  const isCurrent = since >= version || Boolean(later);
  const seats = typed.seats.map((seat) => ({
    ...seat,
    name: playerAfter(later ?? [], since, seat.name)?.name ?? seat.name,
  }));

  const change = (fields: Partial<Hand>, at = isCurrent ? version : since) =>
    keep(fields.seats ? { ...fields, since: at } : fields);

  return { hand: { ...typed, seats }, isCurrent, change, forget };
}
