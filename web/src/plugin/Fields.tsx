import { useTranslation } from "react-i18next";
import { Problem } from "../api/client";
import { NameField } from "../players/NameField";
import { Checkbox, Segments, Select, TextField } from "../ui/fields";
import { Refusal } from "../ui/Refusal";
import type { Field, Typed } from "./schema";

const MOST_SEGMENTS = 4;
/** Fields whose numbers from 1 stand for the players, by scorelog's own convention. */
const OF_A_PLAYER = /(^|\.)(winner|loser|side|seat|player)$/;

type Props = {
  field: Field;
  change: (typed: Typed) => void;
  errors: Record<string, Error | undefined>;
  players?: string[];
};

/** The page has no phrase for a plug-in's own limits, so the service's words are shown. */
const withCause = (error?: Error) =>
  error instanceof Problem && error.code === "invalid_field" ? error.message : error;

/** The controls for one field of a schema, and for those inside it. */
export function Fields(props: Props) {
  const { t } = useTranslation();
  const { field, change, errors, players = [] } = props;
  const { path, label, required, text: value } = field;
  const onChange = (text: string) => change({ [path]: text });
  const hint = path && field.hint && <p className="muted aside">{field.hint}</p>;

  function control() {
    switch (field.kind) {
      case "group": {
        const parts = field.parts.map(([name, part]) => (
          <Fields key={name} {...props} field={part} />
        ));
        if (!path) return parts;
        return (
          <fieldset className="stack field">
            <legend>{label}</legend>
            {parts}
          </fieldset>
        );
      }
      case "list": {
        const { length } = field.items;
        return (
          <>
            {field.items.map((item) => (
              <Fields key={item.path} {...props} field={item} />
            ))}
            {field.fewest < field.most && (
              <div className="row" data-repeats>
                <button
                  type="button"
                  disabled={length >= field.most}
                  onClick={() => onChange(`${length + 1}`)}
                >
                  {t("plugin.add", { label })}
                </button>
                <button
                  type="button"
                  disabled={length <= field.fewest}
                  onClick={() => onChange(`${length - 1}`)}
                >
                  {t("plugin.remove")}
                </button>
              </div>
            )}
          </>
        );
      }
      case "checkbox":
        return (
          <Checkbox label={label} value={value === "true"} onChange={(on) => onChange(`${on}`)} />
        );
      case "choice": {
        const words = (option: unknown) =>
          typeof option === "boolean"
            ? t(`plugin.${option}`)
            : (OF_A_PLAYER.test(path) &&
                players.length === field.options.length &&
                field.options[0] === 1 &&
                players[Number(option) - 1]) ||
              String(option);
        const options = field.options.map((option, at) => [String(at), words(option)] as const);
        const choice = { label, value, onChange };
        return !field.isOptional && options.length <= MOST_SEGMENTS && field.options[0] !== true ? (
          <Segments {...choice} options={options} />
        ) : (
          <Select {...choice} required={required} options={[["", "–"], ...options]} />
        );
      }
      default: {
        const Input = field.kind === "text" && path.startsWith("players") ? NameField : TextField;
        const kinds = {
          date: { type: "date" },
          time: { type: "time" },
          "datetime-local": { type: "datetime-local" },
          number: { inputMode: "decimal" },
          json: { placeholder: "JSON" },
          text: {},
        } as const;
        return (
          <Input
            {...{ label, value, required, onChange }}
            {...kinds[field.kind]}
            error={withCause(errors[path])}
          />
        );
      }
    }
  }

  return (
    <>
      {control()}
      {(field.kind === "choice" || field.kind === "checkbox") && <Refusal error={errors[path]} />}
      {hint}
    </>
  );
}
