/** From what an organiser has pasted and chosen to the plan of a competition. */

import type { Schemas } from "../api/types";
import { kindOf, kindsWith } from "../kinds";
import { nameKey } from "../players/names";

export type Shape = "league" | "knockout" | "both";

const NO_POINTS = { win: "", draw: "", loss: "", closeLoss: "", eachSet: "", walkover: "" };

export const POINTS = {
  wins: { ...NO_POINTS, win: "1", draw: "0.5" },
  closeLoss: { ...NO_POINTS, win: "3", closeLoss: "1" },
  playing: { ...NO_POINTS, win: "2", draw: "1.5", loss: "1" },
  draws: { ...NO_POINTS, win: "3", draw: "1" },
  sets: { ...NO_POINTS, win: "1", eachSet: "1" },
};

/** `#` stands for each thing that the game counts. With no steps it is the tour finals' order. */
export const ORDERS = {
  shares: ["points", "meeting", "#"],
  differences: ["points", "#_difference", "meeting"],
  tour: [],
};

/** What a kind's games count for a table, such as sets. */
export const countsOf = (kind: string) => kindOf({ kind }).competes?.counts ?? [];

export const BLANK = {
  name: "",
  shape: "league" as Shape,
  kind: kindsWith("competes")[0]?.[0] ?? "",
  format: "best-of-3",
  realDice: true,
  names: "",
  groups: "1",
  twice: false,
  points: POINTS.wins,
  order: ORDERS.shares as string[],
  qualify: "2",
  seeds: "",
  drawn: false,
  thirdPlace: false,
};
export type Draft = typeof BLANK;

export const sideOf = (text: string) => text.split(/\/| & /).map((name) => name.trim());

export const amountIn = (text: string) => Number(text.replace(",", ".").replace("−", "-"));

export const isBye = (line: string) => /^(bye|freilos|libre|exento|-+)$/i.test(line);

/**
 * One entrant a line, or several with commas after a group's name or on the only line. A numbered
 * list loses its numbers, and a spreadsheet's row its phone number and its address for mail.
 */
export function linesIn(text: string): string[] {
  const isOneLine = !text.trim().includes("\n");
  return text
    .split("\n")
    .flatMap((line) => {
      const [, heading = "", rest = line] = /^([^:]+:)(.*)/.exec(line) ?? [];
      return [heading, ...(heading || isOneLine ? rest.split(/[,;]/) : [rest])];
    })
    .map((line) =>
      line
        .replace(/^\s*(\d+[.)\t]\s*|[•*-]\s+)(?=\S)/, "")
        .replace(/\t([^\p{L}\t]*|[^\t]*@[^\t]*)(?=\t|$)|[,;]\s*$/gu, "")
        .replace(/\s+/g, " ")
        .trim()
        .replace(/^(box|group|gruppe|grupo|division|pool) (\d+|[A-Z])$/i, "$&:"),
    )
    .filter(Boolean);
}

export const isHeading = (line: string) => line.endsWith(":");

/**
 * Lines that end in a colon name the groups. Otherwise boxes are filled from the top, and groups
 * that lead to a knockout share the best out, to and fro.
 */
export function groupsOf(draft: Draft, nameOf: (number: number) => string) {
  const [lines, groups] = [linesIn(draft.names), new Map<string, string[]>()];
  const count = Math.max(1, Math.min(Number(draft.groups) || 1, lines.length));
  const hasHeadings = lines.some(isHeading);
  let name = nameOf(1);
  lines.forEach((line, at) => {
    const [lap, step] = [Math.floor(at / count), at % count];
    const evenly = lap % 2 ? count - 1 - step : step;
    if (!hasHeadings)
      name = nameOf(
        1 + (draft.shape === "both" ? evenly : Math.floor((at * count) / lines.length)),
      );
    if (isHeading(line)) name = line.slice(0, -1).trim();
    groups.set(name, [...(groups.get(name) ?? []), ...(isHeading(line) ? [] : [line])]);
  });
  return groups;
}

/** The best first. Those who have no rating keep their order, at the end. */
export function byRating(text: string, rated: { player: string; rating: number }[]): string {
  const ratings = new Map(rated.map(({ player, rating }) => [nameKey(player), rating]));
  const ratingOf = (line: string) =>
    sideOf(line).reduce((sum, name) => sum + (ratings.get(nameKey(name)) ?? 0), 0);
  return linesIn(text)
    .sort((one, other) => ratingOf(other) - ratingOf(one))
    .join("\n");
}

export const stepsOf = ({ order, kind }: Draft) =>
  order.flatMap((step) =>
    step.includes("#") ? countsOf(kind).map((count) => step.replace("#", count)) : step,
  );

function pointsOf({ points, kind }: Draft): Schemas["PointsRule"] {
  const [win, draw, loss] = [amountIn(points.win), amountIn(points.draw), amountIn(points.loss)];
  const hasSets = countsOf(kind).includes("sets");
  const withASet = hasSets && points.closeLoss ? ["2-1", "3-1", "3-2"] : [];
  return {
    win,
    draw,
    loss,
    by_score: Object.fromEntries(
      withASet.map((score) => [score, [win, amountIn(points.closeLoss)]]),
    ),
    each: hasSets && points.eachSet ? { sets: amountIn(points.eachSet) } : {},
    unplayed: points.walkover ? [amountIn(points.walkover), 0] : null,
  };
}

export const rulesOf = (draft: Draft) => ({
  game:
    kindOf(draft).competes?.choice === "format"
      ? { format: draft.format }
      : { dice: draft.realDice ? "manual" : "fair" },
  points: pointsOf(draft),
  order: stepsOf(draft).filter(Boolean),
});

/** The rules of a competition, as far as the form can show them. */
export function draftOfRules({
  kind,
  game,
  groups,
  points,
  order,
}: Schemas["CompetitionView"]): Draft {
  const [win, draw, loss, closeLoss, eachSet, walkover] = [
    points.win,
    points.draw,
    points.loss,
    points.by_score?.["2-1"]?.[1],
    points.each?.sets,
    points.unplayed?.[0],
  ].map((amount) => String(amount || ""));
  const isOrder = (preset: string[]) =>
    `${stepsOf({ ...BLANK, kind, order: preset })}` === `${order}`;
  return {
    ...BLANK,
    kind,
    shape: groups.length ? "league" : "knockout",
    format: String(game.format ?? BLANK.format),
    realDice: game.dice === "manual",
    points: { win, draw, loss, closeLoss, eachSet, walkover } as Draft["points"],
    order: Object.values(ORDERS).find(isOrder) ?? order,
  };
}

export function planOf(
  draft: Draft,
  nameOf: (number: number) => string,
): Schemas["CompetitionRequest"] {
  const { name, kind, shape, thirdPlace: third_place } = draft;
  const { game, points, order } = rulesOf(draft);
  if (shape === "knockout") {
    const lines = linesIn(draft.names);
    const knockout = draft.drawn
      ? { draw: lines.map((line) => (isBye(line) ? null : sideOf(line))) }
      : {
          entrants: lines.filter((line) => !isBye(line)).map(sideOf),
          seeds: draft.seeds ? Number(draft.seeds) : null,
        };
    return { name, kind, game, knockout: { ...knockout, third_place } };
  }
  const groups = [...groupsOf(draft, nameOf)].map(([group, lines]) => [group, lines.map(sideOf)]);
  return {
    name,
    kind,
    game,
    groups: Object.fromEntries(groups),
    legs: draft.twice ? 2 : 1,
    points,
    order: order.length ? order : null,
    knockout: shape === "both" ? { qualify: Number(draft.qualify), third_place } : null,
  };
}
