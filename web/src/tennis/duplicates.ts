import { ifPrompt } from "../api/client";
import { readGames } from "../api/reads";
import type { Match } from "../api/types";
import { nameKey } from "../players/names";

type Result = { sides: string[][]; score: string; date: string; competition: string | null };

/** Swedish writes a day as the API does. */
const dayOf = (moment: Date) => moment.toLocaleDateString("sv");

/** The same for a result as either side saw it, with or without its tiebreaks' points. */
function essenceOf({ sides, score, date, competition }: Result): string {
  const figures = score.replace(/\(.*?\)/g, "").match(/\d+/g) ?? [];
  const lines = sides.map((names, side) =>
    [...names.map(nameKey).sort(), ...figures.filter((_, at) => at % 2 === side)].join(),
  );
  return JSON.stringify([lines.sort(), date || dayOf(new Date()), competition]);
}

/** Whether a match of the same players, score, day and competition is stored. */
export async function isStored(result: Result): Promise<boolean> {
  const [player, opponent] = result.sides.map(([name]) => name);
  const page = await ifPrompt(readGames({ kind: "tennis", finished: true, player, opponent }));
  return ((page?.items ?? []) as Match[]).some(({ state, opened_at }) => {
    const stored = {
      sides: state.sides.map((side) => side.map(({ name }) => name)),
      score: state.score,
      date: state.date ?? dayOf(new Date(opened_at ?? 0)),
      competition: state.competition ?? null,
    };
    return essenceOf(stored) === essenceOf(result);
  });
}
