import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { formatDay, formatMoney } from "../app/formats";
import { playerPath } from "../players/names";
import { Panel } from "../ui/Page";
import { Net } from "./NightView";

export type Row = {
  player: string;
  nights: number;
  net: string;
  currency: string;
  running: [night: number, date: string, total: string][];
};

const [WIDTH, HEIGHT, EDGE, FOOT] = [320, 190, 14, 16];
const COLOURS = ["#0f8a63", "#d95f02", "#3c7ee0", "#d6338a", "#9a7b00", "#8a63d2", "#0797a8"];

/** A season's leaderboard and chart, for each currency apart. */
export function Winnings({ rows }: { rows: Row[] }) {
  const currencies = [...new Set(rows.map(({ currency }) => currency))];
  return currencies.map((currency) => (
    <Board
      key={currency}
      currency={currency}
      rows={rows.filter((it) => it.currency === currency)}
    />
  ));
}

/** The best have a colour each. A tap on anybody's mark picks out their line. */
function Board({ rows, currency }: { rows: Row[]; currency: string }) {
  const { t } = useTranslation();
  const [picked, pick] = useState<number>();
  const colourOf = (at: number) =>
    picked === undefined || picked === at
      ? (COLOURS[at] ?? (picked === at ? "var(--ink)" : "var(--edge)"))
      : "var(--line)";
  return (
    <Panel title={t("ledger.winnings", { currency })}>
      <table className="figures winnings" aria-label={t("ledger.winnings", { currency })}>
        <thead>
          <tr>
            <th scope="col">{t("name")}</th>
            <th scope="col">{t("career.nights")}</th>
            <th scope="col">{t("career.net")}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ player, nights, net }, at) => (
            <tr key={at}>
              <th scope="row">
                <button
                  type="button"
                  className="quiet"
                  aria-label={t("ledger.pickOut", { name: player })}
                  aria-pressed={picked === at}
                  onClick={() => pick(picked === at ? undefined : at)}
                >
                  <svg viewBox="0 0 2 2" aria-hidden="true">
                    <circle cx={1} cy={1} r={1} fill={colourOf(at)} />
                  </svg>
                </button>
                <Link href={playerPath(player)}>{player}</Link>
              </th>
              <td>{nights}</td>
              <td>
                <Net amount={net} currency={currency} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Chart {...{ rows, currency, colourOf }} />
    </Panel>
  );
}

function Chart(props: { rows: Row[]; currency: string; colourOf: (at: number) => string }) {
  const { t } = useTranslation();
  const { rows, currency, colourOf } = props;
  const all = rows.flatMap(({ running }) => running).sort(([one], [other]) => one - other);
  const totals = [0, ...all.map(([, , total]) => Number(total))].sort((a, b) => a - b);
  const [least = 0, most = 0] = [totals[0], totals[totals.length - 1]];
  const [nights, lastDay] = all[all.length - 1] ?? [1, ""];
  const x = (night: number) => 2 + (night * (WIDTH - 4)) / nights;
  const y = (total: number) =>
    EDGE + ((most - total) * (HEIGHT - EDGE - FOOT)) / (most - least || 1);

  /** A line is flat over the nights that its player missed. */
  function lineOf({ running, net }: Row) {
    const steps = running.map(
      ([night, , total], at) =>
        `${x(night - 1)},${y(Number(running[at - 1]?.[2] ?? 0))} ${x(night)},${y(Number(total))}`,
    );
    return `${steps.join(" ")} ${x(nights)},${y(Number(net))}`;
  }

  return (
    <svg
      className="rating-chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={t("ledger.chart", { count: nights })}
    >
      {[...new Set([least, 0, most])].map((total) => (
        <g key={total}>
          <line x2={WIDTH} y1={y(total)} y2={y(total)} />
          {total !== 0 && (
            <text y={y(total) - 4}>
              {formatMoney(total.toFixed(rows[0]?.net.split(".")[1]?.length), currency, true)}
            </text>
          )}
        </g>
      ))}
      {rows.map((row, at) => (
        <polyline key={at} points={lineOf(row)} style={{ stroke: colourOf(at) }} />
      ))}
      <text x={WIDTH} y={HEIGHT - 2} textAnchor="end">
        {[...new Set([all[0]?.[1] ?? lastDay, lastDay])].map(formatDay).join(" – ")}
      </text>
    </svg>
  );
}
