import { useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { api, bodyOf, ifPrompt } from "../api/client";
import { nameKey } from "../players/names";

const NAMED_ROUNDS = ["RR", "QF", "SF", "BR", "F"] as const;

async function keysOf(name: string, cursor?: string): Promise<string[]> {
  const params = { path: { name }, query: { fresh: true, values: false, limit: 1_000, cursor } };
  const { items, next } = await bodyOf(api.GET("/api/v1/projections/{name}", { params }));
  return [...items.map(({ key }) => key), ...(next ? await keysOf(name, next) : [])];
}

async function readNames() {
  const names = (await Promise.all([keysOf("winnings"), keysOf("standings")])).flat();
  const byKey = new Map(names.map((name) => [nameKey(name), name]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as string);
}

export const useCompetitions = () =>
  useQuery({ queryKey: ["competitions"], queryFn: () => readNames() });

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
