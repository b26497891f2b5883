import i18next from "i18next";
import { Problem } from "../api/client";

/**
 * Returns the error to show beside each of a form's fields, and under `form` one that fits none.
 *
 * A field is named by its path in the request, such as `seats.0.cards`.
 */
export function errorsByField(
  error: Error | undefined,
  fields: string[],
): Record<string, Error | undefined> {
  if (!(error instanceof Problem) || !error.errors.length) return { form: error };
  const byField: Record<string, Problem> = {};
  for (const { path, code, detail, params } of error.errors) {
    const field = path.join(".");
    // pydantic has many codes, and only the commonest have a phrase.
    const known = i18next.exists(`errors.${code}`) || code === error.code ? code : "invalid_field";
    const place = fields.find((name) => `${field}.`.startsWith(`${name}.`)) ?? "form";
    byField[place] ??= new Problem(error.status, detail, known, params);
  }
  return byField;
}

/** A refusal of the page's own, of the fields at these paths. */
export function refusalOf(code: string, fields: string[]): Problem {
  const errors = fields.map((field) => ({ path: [field], code, detail: "", params: {} }));
  return new Problem(422, "", code, {}, errors);
}
