import { TextField, type TextFieldProps } from "../ui/fields";

/**
 * Chips are whole, so a mark before three digits groups thousands in any language.
 *
 * Anything else, such as `2,50`, is no number of chips. An empty field is 0.
 */
export function chipsIn(typed: string): number | undefined {
  const isWhole = /^(\d{0,14}|[1-9]\d{0,2}([.,'’\s])\d{3}(\2\d{3}){0,3})$/.test(typed.trim());
  return isWhole ? Number(typed.replace(/\D/g, "")) : undefined;
}

/** Not a number field, which would drop the marks that it does not expect, silently. */
export function ChipsField(props: TextFieldProps) {
  return <TextField inputMode="numeric" placeholder="0" {...props} />;
}
