/** Fixtures, rows and decisions in the page's language. */

import type { TFunction } from "i18next";
import type { Schemas } from "../api/types";
import { formatMoment, formatSigned } from "../app/formats";
import { roundName } from "../season/competitions";
import type { Competition, Fixture, Row } from "./data";

export function sideName({ sides, status, awaits }: Fixture, at: number, t: TFunction): string {
  const awaited = awaits[at];
  if (sides[at]) return sides[at];
  if (status === "bye") return t("competition.status.bye");
  return awaited ? t("competition.placeIn", awaited) : t("competition.notKnown");
}

export const versus = (fixture: Fixture, t: TFunction) =>
  t("tennis.versus", { one: sideName(fixture, 0, t), two: sideName(fixture, 1, t) });

export const stageName = ({ group, round, stage }: Fixture, t: TFunction) =>
  group ? `${group} · ${t("competition.round", { round })}` : roundName(stage, t);

/** A score as the other side would write it. */
export const turned = (score: string) => score.replace(/(\d+)-(\d+)/g, "$2-$1");

/** What became of a fixture, with any score from the view of one side. */
export function outcomeOf(fixture: Fixture, side: number, t: TFunction): string {
  const { status, unplayed, winner, score } = fixture;
  if (status !== "done") return t(`competition.status.${status}`);
  if (unplayed) return t(winner ? "competition.walkover" : "competition.notPlayed");
  return score ? (side ? turned(score) : score) : t("competition.status.done");
}

export const winningSide = ({ winner, sides }: Fixture) => (winner ? sides.indexOf(winner) : -1);

export const dayName = (day: string) =>
  formatMoment(`${day}T12:00`, { weekday: "short", day: "numeric", month: "short" });

export function whenAndWhere({ date, time, court }: Fixture, t: TFunction): string {
  const place = court && (/^\d+$/.test(court) ? t("competition.courtNamed", { court }) : court);
  return [date && dayName(date), time, place].filter(Boolean).join(", ");
}

export const countName = (count: string, t: TFunction) =>
  t(`competition.counts.${count}`, { defaultValue: count.replace(/_/g, " ") });

/** A step of a table's order, such as `games_difference`. */
export function stepName(step: string, t: TFunction): string {
  const [, count = step, way] = /^(.*)_(share|difference)$/.exec(step) ?? [];
  const worded = t(way === "difference" ? "competition.differenceOf" : "competition.shareOf", {
    what: countName(count, t),
  });
  return t(`competition.steps.${step}`, { defaultValue: worded });
}

function decidedBy(step: string, t: TFunction): string {
  const generally = t("competition.decided.by", { step: stepName(step, t) });
  return t([`competition.decided.${step}`, `season.decided.${step}`], { defaultValue: generally });
}

export function noteOn({ decided_by, left }: Row, hasBegun: boolean, t: TFunction): string {
  const why = hasBegun && decided_by && decidedBy(decided_by, t);
  return [left && t(`competition.left.${left}`), why].filter(Boolean).join(", ");
}

export function describeDecision(event: Schemas["StoredEvent"], now: Competition, t: TFunction) {
  const { entrant, players, fixture, points, new: renamed, ...rest } = event.data;
  const found = now.fixtures.find(({ id }) => id === fixture);
  const replace = {
    ...rest,
    name: now.entrants[Number(entrant) - 1]?.name,
    other: ((players ?? [renamed]) as (Schemas["Player"] | undefined)[])
      .map((it) => it?.name)
      .join(" / "),
    sides: found ? versus(found, t) : now.name,
    points: formatSigned(Number(points)),
  };
  return t(`competition.events.${event.type}`, { replace, defaultValue: event.type });
}
