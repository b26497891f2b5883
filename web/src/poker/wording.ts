import type { TFunction } from "i18next";
import { nameAt, type Schemas } from "../api/types";
import { formatList } from "../app/formats";
import { RANKS, shownRank } from "./cards";

const RULES = [
  "holdem",
  "omaha",
  "omaha-hi-lo",
  "short-deck",
  "stud",
  "stud-hi-lo",
  "razz",
  "deuce-to-seven",
  "aces-high",
] as const;

export function rulesName({ name = "" }: Schemas["RuleSet"], t: TFunction): string {
  const known = RULES.find((rules) => rules === name);
  return known ? t(`poker.rules.${known}`) : name;
}

function rankWord(rank: string | undefined, form: "ranks" | "ranksPlural", t: TFunction): string {
  return t(`poker.${form}`).split(" ")[RANKS.indexOf(rank ?? "")] ?? "";
}

export function describeCard(card: string, t: TFunction): string {
  const suit = t(`poker.suits.${card.charAt(1) as "S" | "H" | "D" | "C"}`);
  return t("poker.card", { rank: rankWord(card.charAt(0), "ranks", t), suit });
}

export function describeHand({ category, ranks }: Schemas["Held"], low: boolean, t: TFunction) {
  if (low && category === "high_card") return ranks.map(shownRank).join("-");
  return t(`poker.held.${category}`, {
    top: rankWord(ranks[0], "ranks", t),
    first: rankWord(ranks[0], "ranksPlural", t),
    second: rankWord(ranks[1], "ranksPlural", t),
  });
}

export function explain(reason: Schemas["Reason"], names: string[], t: TFunction): string {
  const { winning, losing, position, low = false } = reason;
  const winner = formatList(reason.winners.map((seat) => nameAt(names, seat)));
  if (!winning) return t("poker.why.alone", { winner });
  const held = describeHand(winning, low, t);
  if (reason.decided_by === "tie") {
    const onBoard = reason.on_board?.length === winning.ranks.length;
    return t(onBoard ? "poker.why.boardPlays" : "poker.why.tie", { winner, held });
  }
  if (!losing) return t("poker.why.unopposed", { winner, held });
  const [loser, beaten] = [nameAt(names, reason.runner_up), describeHand(losing, low, t)];
  if (typeof position !== "number" || held !== beaten) {
    return t(low ? "poker.why.lower" : "poker.why.better", { winner, held, loser, beaten });
  }
  const [won, lost] = [winning, losing].map(({ ranks }) => rankWord(ranks[position], "ranks", t));
  const how = reason.decided_by === "kicker" ? "kicker" : "nextCard";
  return t(`poker.why.${how}`, { winner, loser, held, won, lost });
}

export function explainNote(
  { kind, seat, looks_like }: Schemas["Note"],
  names: string[],
  rules: Schemas["RuleSet"],
  t: TFunction,
): string {
  const category = t(`poker.category.${looks_like}`);
  return t(`poker.note.${kind}`, { name: nameAt(names, seat), category, number: rules.must_use });
}
