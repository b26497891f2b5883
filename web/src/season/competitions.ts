import { useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { ifPrompt } from "../api/client";
import { readProjection, useReadsAll } from "../api/reads";
import { nameKey } from "../players/names";

const NAMED_ROUNDS = ["RR", "QF", "SF", "BR", "F"] as const;

async function readNames() {
  const found = await Promise.all(["winnings", "standings"].map((it) => readProjection(it, false)));
  const byKey = new Map(found.flat().map(({ key }) => [nameKey(key), key]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as string);
}

export const useCompetitions = () =>
  useQuery({ queryKey: ["competitions"], queryFn: () => readNames(), enabled: useReadsAll() });

/** A competition is spelt as it was before, so that its games all show one name. */
export async function speltAsBefore(typed: string): Promise<string | null> {
  if (!typed.trim()) return null;
  const known = (await ifPrompt(readNames())) ?? [];
  return known.find((name) => nameKey(name) === nameKey(typed)) ?? typed.trim();
}

export const competitionPath = (name: string) => `/season/${encodeURIComponent(name)}`;

/** The short forms in words. Any other round is shown as it was written. */
export function roundName(round: string, t: TFunction): string {
  const named = NAMED_ROUNDS.find((short) => short === round.toUpperCase());
  const size = /^R(16|32|64|128|256|512|1024)$/i.exec(round)?.[1];
  return named ? t(`season.rounds.${named}`) : size ? t("season.rounds.of", { size }) : round;
}
