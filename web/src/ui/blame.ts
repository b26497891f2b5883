import { isRefusal, Problem } from "../api/client";

/**
 * Shares a refusal out among a form's fields, leaving the rest under `form`.
 *
 * The service names a place where it can ("seats #2 cards: ..."), and `fields` is keyed by those
 * places. Otherwise the refusal goes to the last field that has one of its clues in the text.
 */
export function blame(
  error: Error | null,
  fields: Record<string, string[]>,
): Record<string, Error | undefined> {
  if (!isRefusal(error) || error.status !== 422) return { form: error ?? undefined };
  const { message, status } = error;
  const named = Object.keys(fields)
    .map((place) => ({ place, start: `. ${message}`.indexOf(`. ${place}: `) }))
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start);

  if (!named.length) {
    const suspects = Object.entries(fields).filter(([, clues]) =>
      clues.some((clue) => message.includes(clue)),
    );
    return { [suspects.pop()?.[0] ?? "form"]: error };
  }

  const part = (from: number, to?: number) => {
    const text = message.slice(from, to).trim();
    return text ? new Problem(status, text) : undefined;
  };
  return Object.fromEntries([
    ["form", part(0, named[0]?.start)],
    ...named.map(({ place, start }, at) => [
      place,
      part(start + `${place}: `.length, named[at + 1]?.start),
    ]),
  ]);
}
