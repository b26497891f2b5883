/**
 * From a JSON Schema, as pydantic writes one, to the fields of a form and back to JSON.
 *
 * The service validates, and its refusals name the fields. The form libraries need a validator that
 * compiles code, which the page's content security policy forbids.
 */

import { wordsOf } from "../app/formats";

export type Schema = {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string;
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  prefixItems?: Schema[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
};

/** What has been typed, by each field's path. A list has its length under its own. */
export type Typed = Record<string, string>;

export type Field = {
  path: string;
  label: string;
  hint?: string;
  required: boolean;
  text: string;
  /** Whether leaving it empty says null, since leaving it out would give its default. */
  emptyIsNull?: boolean;
  /** Whether it has no value until one is chosen, and needs none. */
  isOptional?: boolean;
} & (
  | { kind: "text" | "date" | "time" | "datetime-local" | "number" | "json" }
  | { kind: "checkbox" }
  | { kind: "choice"; options: unknown[] }
  | { kind: "group"; parts: [name: string, field: Field][] }
  | { kind: "list"; items: Field[]; fewest: number; most: number }
);

const FORMATS: Record<string, "date" | "time" | "datetime-local"> = {
  date: "date",
  time: "time",
  "date-time": "datetime-local",
};

/** A schema that holds itself is typed as JSON from this depth on. */
const DEEPEST = 5;

/** A schema without its reference and its null, and whether it had that null. */
function plain(schema: Schema, root: Schema): Schema & { isNullable?: boolean } {
  const { $ref, anyOf, ...own } = schema;
  if ($ref)
    return {
      ...plain(root.$defs?.[$ref.split("/").at(-1) ?? ""] ?? {}, root),
      title: undefined,
      ...own,
    };
  if (!anyOf) return schema;
  const others = anyOf.filter(({ type }) => type !== "null").map((other) => plain(other, root));
  const values = others.flatMap(
    (other) => other.enum ?? ("const" in other ? [other.const] : [undefined]),
  );
  const several = values.includes(undefined)
    ? others.find(({ type }) => type === "string")
    : { enum: values };
  const { enum: _, const: __, ...asText } = several ?? {};
  const chosen = others.length === 1 ? others[0] : values.includes(undefined) ? asText : several;
  return { ...chosen, ...own, isNullable: others.length < anyOf.length };
}

/** The fields of an opening or a command, but for those that are `leftOut`. */
export function formOf(root: Schema, typed: Typed, leftOut: string[] = []): Field {
  function field(
    given: Schema,
    path: string,
    label: string,
    required: boolean,
    usual?: unknown,
  ): Field {
    const schema = plain(given, root);
    const initial = schema.default ?? usual;
    const asText =
      typeof initial === "string" ? initial : (JSON.stringify(initial ?? undefined) ?? "");
    const base = {
      path,
      label,
      hint: schema.description,
      required: required && !schema.isNullable,
      text: typed[path] ?? asText,
      emptyIsNull: schema.isNullable && asText !== "",
      isOptional: schema.isNullable || (!required && asText === ""),
    };
    const within = (step: string | number) => (path ? `${path}.${step}` : String(step));
    const inner = (step: string | number) =>
      (initial as Record<string, unknown> | undefined)?.[step];
    const options = schema.enum ?? ("const" in schema ? [schema.const] : undefined);

    if (path.split(".").length > DEEPEST) return { ...base, kind: "json" };
    if (options || (schema.type === "boolean" && schema.isNullable)) {
      const all = options ?? [true, false];
      const at = all.length === 1 && required ? 0 : all.indexOf(initial);
      return {
        ...base,
        kind: "choice",
        options: all,
        text: typed[path] ?? (at < 0 ? "" : String(at)),
      };
    }
    if (schema.properties) {
      const parts = Object.entries(schema.properties)
        .filter(([name]) => path || !leftOut.includes(name))
        .map(([name, part]): [string, Field] => {
          const isOwnTitle = part.title && part.title.toLowerCase() !== wordsOf(name).toLowerCase();
          const isNeeded = base.required && Boolean(schema.required?.includes(name));
          return [
            name,
            field(
              part,
              within(name),
              isOwnTitle ? String(part.title) : wordsOf(name),
              isNeeded,
              inner(name),
            ),
          ];
        });
      return { ...base, kind: "group", parts };
    }
    if (schema.prefixItems || schema.items) {
      const fewest = schema.prefixItems?.length ?? schema.minItems ?? 0;
      const most = schema.prefixItems?.length ?? schema.maxItems ?? Number.POSITIVE_INFINITY;
      const atFirst = Array.isArray(initial)
        ? initial.length
        : Math.min(base.required ? 2 : 0, most);
      const length = Math.max(Number(typed[path] ?? atFirst), fewest);
      const items = Array.from({ length }, (_, at) =>
        field(
          schema.prefixItems?.[at] ?? schema.items ?? {},
          within(at),
          `${label} ${at + 1}`,
          base.required && at < fewest,
          inner(at),
        ),
      );
      return { ...base, kind: "list", items, fewest, most };
    }
    const kinds = {
      string: FORMATS[schema.format ?? ""] ?? "text",
      integer: "number",
      number: "number",
      boolean: "checkbox",
    } as const;
    return { ...base, kind: kinds[schema.type as keyof typeof kinds] ?? "json" };
  }
  return field(root, "", "", true);
}

/** What a field says as JSON. What is no number or no JSON goes as text, for the service to refuse. */
export function jsonOf(field: Field): unknown {
  const text = field.text.trim();
  if (!text && field.emptyIsNull && field.kind !== "group" && field.kind !== "list") return null;
  // It may be a thousand or one, so the service gets to refuse it.
  if (field.kind === "number" && /^-?[1-9]\d{0,2}(,\d{3}|\.000)$/.test(text)) return `${text} ?`;
  switch (field.kind) {
    case "group": {
      const given = field.parts
        .map(([name, part]) => [name, jsonOf(part)])
        .filter(([, it]) => it !== undefined);
      return given.length || field.required ? Object.fromEntries(given) : undefined;
    }
    case "list": {
      const given = field.items.map(jsonOf).filter((it) => it !== undefined);
      return given.length || field.required || field.text === "0" ? given : undefined;
    }
    case "checkbox":
      return text === "true";
    case "choice":
      return text ? field.options[Number(text)] : undefined;
    case "number":
    case "json":
      try {
        return text
          ? JSON.parse(
              field.kind === "number" ? text.replace(",", ".").replace(/^0+(?=\d)/, "") : text,
            )
          : undefined;
      } catch {
        return text;
      }
    default:
      return text || undefined;
  }
}

/** The paths of all fields that hold no others, beside which a refusal can be shown. */
export function pathsIn(field: Field): string[] {
  if (field.kind === "group") return field.parts.flatMap(([, part]) => pathsIn(part));
  return field.kind === "list" ? field.items.flatMap(pathsIn) : [field.path];
}
