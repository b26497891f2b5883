import { useEffect, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatPercent } from "../app/formats";

const HEIGHT = 220;
const FONT = "12px Arial, sans-serif";
const FEWEST_POINTS = 12;

// A canvas cannot read the theme, so these are colours that show on light and on dark.
const [SIDE_1, SIDE_2, LABELS, GRID] = ["#1f9d78", "#dd6b3d", "#77827d", "#77827d33"];

/** Side 1's colour above even chances, and side 2's below. */
const bySide = (alpha: string) => (plot: uPlot) => {
  const gradient = plot.ctx.createLinearGradient(
    0,
    plot.bbox.top,
    0,
    plot.bbox.top + plot.bbox.height,
  );
  gradient.addColorStop(0.5, SIDE_1 + alpha);
  gradient.addColorStop(0.5, SIDE_2 + alpha);
  return gradient;
};

const options = (width: number, onPoint: Props["onPoint"]): uPlot.Options => ({
  width,
  height: HEIGHT,
  legend: { show: false },
  cursor: { y: false, drag: { x: false }, points: { show: false } },
  hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)] },
  scales: {
    x: { time: false, range: (_plot, _first, last) => [0, Math.max(last ?? 0, FEWEST_POINTS)] },
    y: { range: [0, 1] },
  },
  axes: [
    {
      stroke: LABELS,
      font: FONT,
      size: 28,
      grid: { show: false },
      ticks: { show: false },
      incrs: [2, 5, 10, 20, 50, 100, 500, 5_000],
    },
    {
      stroke: LABELS,
      font: FONT,
      size: 46,
      grid: { stroke: GRID, width: 1 },
      ticks: { show: false },
      splits: [0, 0.25, 0.5, 0.75, 1],
      values: (_plot, splits) =>
        splits.map((chance) => formatPercent(Math.max(chance, 1 - chance))),
    },
  ],
  series: [
    {},
    { width: 2, stroke: bySide(""), fill: bySide("33"), fillTo: 0.5, points: { show: false } },
  ],
});

type Props = { label: string; chances: number[]; onPoint: (index: number | null) => void };

export function ChanceChart({ label, chances, onPoint }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);

  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const chart = new uPlot(options(element.clientWidth, onPoint), [[], []], element);
    const observer = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    plot.current = chart;
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [onPoint]);

  useEffect(() => plot.current?.setData([chances.map((_, at) => at), chances]), [chances]);

  return (
    <div ref={box} className="chart" style={{ height: HEIGHT }} role="img" aria-label={label} />
  );
}
