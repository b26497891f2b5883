import { Problem } from "../api/client";

/**
 * Shares a refusal out among a form's fields, leaving the rest under `form`.
 *
 * A field is named by its path in the request, such as `seats.0.cards`.
 */
export function blame(error: Error | null, fields: string[]): Record<string, Error | undefined> {
  if (!(error instanceof Problem) || !error.errors.length) return { form: error ?? undefined };
  const blamed: Record<string, Problem> = {};
  for (const { path, code, detail } of error.errors) {
    const field = path.join(".");
    if (fields.includes(field)) blamed[field] ??= new Problem(error.status, detail, code);
    else blamed.form = error;
  }
  return blamed;
}
