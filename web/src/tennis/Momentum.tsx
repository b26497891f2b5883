import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, bodyOf } from "../api/client";
import type { Match } from "../api/types";
import { formatPercent } from "../app/formats";
import { Panel } from "../ui/Page";
import { ChanceChart } from "./ChanceChart";

/** The win probability after each point, or after each one up to a version. */
export function Momentum({ match, upTo = match.version }: { match: Match; upTo?: number }) {
  const { t } = useTranslation();
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const { data } = useQuery({
    queryKey: ["points", match.id, match.version],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/games/{id}/points", { params: { path: { id: match.id } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const chances = useMemo(() => {
    const played = data?.items.filter((point) => point.version <= upTo) ?? [];
    return data ? [data.start, ...played.map((point) => point.win_probability)] : [];
  }, [data, upTo]);

  const point = pointedAt ? data?.items[pointedAt - 1] : undefined;
  const now = upTo === match.version ? match.state.win_probability : chances[chances.length - 1];
  const chance = point?.win_probability ?? now ?? 0.5;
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
