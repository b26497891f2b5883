import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { wordsOf } from "../app/formats";

type Json = Record<string, unknown>;

const isPlain = (value: unknown) => typeof value !== "object" || value === null;
const isRecord = (value: unknown): value is Json => !isPlain(value) && !Array.isArray(value);
/** A `Player` is shown by their name. */
const isPlayer = (value: unknown): value is { name: string } =>
  isRecord(value) && typeof value.name === "string" && "skill" in value && "id" in value;

/** Any view: its summary, a table of what it has one of for each player, and then the rest. */
export function PluginView({ state }: { state: Schemas["View"] }) {
  const { summary, ...rest } = state as Json;
  const players = Array.isArray(rest.players) ? rest.players : [];
  const isOfEach = ([name, value]: [string, unknown]) =>
    name !== "players" &&
    Array.isArray(value) &&
    value.length === players.length &&
    value.every(isPlain);
  const columns = players.length ? Object.entries(rest).filter(isOfEach) : [];
  const rows = players.map((player, at) => ({
    players: player,
    ...Object.fromEntries(columns.map(([name, values]) => [name, (values as unknown[])[at]])),
  }));
  const others = Object.entries(rest).filter(([name]) => !(name in (rows[0] ?? {})));
  return (
    <div className="panel plugin-view">
      <p className="summary" aria-live="polite">
        {String(summary)}
      </p>
      {rows.length > 0 && <Table rows={rows} className="chief" />}
      <Value value={Object.fromEntries(others)} />
    </div>
  );
}

function Value({ value }: { value: unknown }) {
  const { t } = useTranslation();
  if (typeof value === "boolean") return t(`plugin.${value}`);
  if (isPlain(value)) return String(value ?? "–");
  if (isPlayer(value)) return value.name;
  if (Array.isArray(value) && value.length && value.every((it) => isRecord(it) && !isPlayer(it)))
    return <Table rows={value} />;
  if (Array.isArray(value))
    return (
      <span className="items">
        {value.map((item, at) => (
          <span key={at}>
            <Value value={item} />
          </span>
        ))}
      </span>
    );
  const shown = Object.entries(value as Json).filter(
    ([, it]) => it !== null && (isPlain(it) || Object.keys(it as Json).length),
  );
  return (
    shown.length > 0 && (
      <dl>
        {shown.map(([name, it]) => (
          <div key={name}>
            <dt>{wordsOf(name)}</dt>
            <dd>
              <Value value={it} />
            </dd>
          </div>
        ))}
      </dl>
    )
  );
}

function Table({ rows, className }: { rows: Json[]; className?: string }) {
  const names = [...new Set(rows.flatMap(Object.keys))];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div className="sideways" tabIndex={0}>
      <table className={className}>
        <thead>
          <tr>
            {names.map((name) => (
              <th key={name} scope="col">
                {wordsOf(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at}>
              {names.map((name) => (
                <td key={name}>
                  <Value value={row[name]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
