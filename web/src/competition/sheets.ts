/** Cutting a knockout into parts that each fit a sheet of paper. */

const ROUNDS_A_SHEET = 5;

/**
 * Returns the parts, each as its rounds. The last leads to the final, and any before it each
 * lead to one of its lines.
 */
export function sheetsOf<Match>(rounds: Match[][]): Match[][][] {
  if (rounds.length <= ROUNDS_A_SHEET) return rounds.length ? [rounds] : [];
  const early = rounds.slice(0, ROUNDS_A_SHEET);
  const parts = (early[early.length - 1] ?? []).map((_, part, all) =>
    early.map((round) => {
      const size = round.length / all.length;
      return round.slice(part * size, (part + 1) * size);
    }),
  );
  return [...parts, rounds.slice(ROUNDS_A_SHEET)];
}
