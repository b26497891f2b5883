import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Match } from "../api/types";
import { formatPercent } from "../app/formats";
import { Panel } from "../ui/Page";
import { ChanceChart } from "./ChanceChart";

function usePoints({ id, version }: Match) {
  return useQuery({
    queryKey: ["points", id, version],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/points", { params: { path: { id } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...FOR_GOOD,
  });
}

/** The score after the point that an event is, if it is one. */
export function ScoreAtEvent({ match, version }: { match: Match; version: number }) {
  const point = usePoints(match).data?.items.find((it) => it.version === version);
  if (!point) return null;
  return (
    <span className="muted score">
      {point.score}
      {point.points.some((shown) => shown !== "0") && `, ${point.points.join("-")}`}
    </span>
  );
}

/**
 * The win probability after each point that stands, up to the version that is `shown`.
 *
 * It ends on that version's own, which differs at a game penalty or a point that was undone.
 */
export function Momentum({ match, shown = match }: { match: Match; shown?: Match }) {
  const { t } = useTranslation();
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const { data } = usePoints(match);
  const now = shown.state.win_probability;
  const played = useMemo(
    () => data?.items.filter((point) => point.version <= shown.version) ?? [],
    [data, shown.version],
  );
  const chances = useMemo(() => {
    const known = data ? [data.start, ...played.map((point) => point.win_probability)] : [];
    return known[known.length - 1] === now ? known : [...known, now];
  }, [data, played, now]);

  const point = pointedAt ? played[pointedAt - 1] : undefined;
  const chance = point?.win_probability ?? now;
  const [one, two] = match.state.players;
  if (match.finished && data?.items.length === 0) return null;
  return (
    <Panel title={t("tennis.winProbability")}>
      <p className="legend">
        <span className="side-1">
          {one} <strong>{formatPercent(chance)}</strong>
        </span>
        <span className="muted">{point && `${point.score}, ${point.points.join("-")}`}</span>
        <span className="side-2">
          {two} <strong>{formatPercent(1 - chance)}</strong>
        </span>
      </p>
      <ChanceChart
        label={t("tennis.chart", { name: one, chance: formatPercent(chance) })}
        chances={chances}
        onPoint={setPointedAt}
      />
    </Panel>
  );
}
