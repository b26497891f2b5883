import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, bodyOf } from "../api/client";
import { Panel } from "../ui/Page";

const START = 1500;
const [WIDTH, HEIGHT, LABELS, EDGE] = [320, 150, 36, 8];
const MOST_DOTS = 40;

export function RatingChart({ name }: { name: string }) {
  const { t } = useTranslation();
  const params = { path: { player: name }, query: { fresh: true } };
  const matches = useQuery({
    queryKey: ["ratings", name],
    queryFn: () => bodyOf(api.GET("/api/v1/ratings/{player}", { params })),
    refetchInterval: 10_000,
  }).data?.items;
  if (!matches?.length) return null;

  const ratings = [START, ...matches.map(({ rating }) => Math.round(rating))];
  const [least, most, now] = [Math.min(...ratings), Math.max(...ratings), ratings[matches.length]];
  const x = (at: number) => LABELS + (at * (WIDTH - LABELS - EDGE)) / matches.length;
  const y = (rating: number) =>
    EDGE + ((most - rating) * (HEIGHT - 2 * EDGE)) / (most - least || 1);
  const dots =
    matches.length > MOST_DOTS ? [] : matches.map((match, at) => ({ ...match, number: at + 1 }));
  return (
    <Panel title={`${t("players.rating")} ${now}`}>
      <svg
        className="rating-chart"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={t("players.chart", { count: matches.length, now, least, most })}
      >
        {[...new Set([least, most])].map((rating) => (
          <g key={rating}>
            <line x1={LABELS} x2={WIDTH} y1={y(rating)} y2={y(rating)} />
            <text y={y(rating) + 4}>{rating}</text>
          </g>
        ))}
        <polyline points={ratings.map((rating, at) => `${x(at)},${y(rating)}`).join(" ")} />
        {dots.map(({ number, rating, opponent, won }) => (
          <circle
            key={number}
            className={won ? "gain" : "loss"}
            cx={x(number)}
            cy={y(Math.round(rating))}
            r={3.5}
          >
            <title>{`${opponent}: ${Math.round(rating)}`}</title>
          </circle>
        ))}
      </svg>
      <p className="muted">{t("players.chartNote")}</p>
    </Panel>
  );
}
