import { type ComponentProps, type ReactNode, useId } from "react";
import { Refusal, type Trouble } from "./Refusal";

type Field<Value> = { label: string; value: Value; onChange: (value: Value) => void };
type Choice<Value> = Field<Value> & { options: (readonly [value: Value, label: string])[] };

export type TextFieldProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  label: string;
  value: string;
  onChange?: (value: string) => void;
  error?: Trouble;
  /** A control at the end of the input. */
  addon?: ReactNode;
};

export function TextField({ label, onChange, error, addon, ...input }: TextFieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="joined">
        <input
          id={id}
          autoComplete="off"
          aria-invalid={Boolean(error)}
          aria-describedby={error ? `${id}-error` : undefined}
          onChange={(event) => onChange?.(event.target.value)}
          {...input}
        />
        {addon}
      </div>
      <Refusal id={`${id}-error`} error={error} />
    </div>
  );
}

export function Select<Value extends string>(props: Choice<Value> & { required?: boolean }) {
  const [id, { label, value, options, onChange, required }] = [useId(), props];
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        required={required}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments<Value extends string | number>(props: Choice<Value> & { bare?: boolean }) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend className={props.bare ? "unseen" : undefined}>{props.label}</legend>
      <div className="segments">
        {props.options.map(([option, text]) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === props.value}
              onChange={() => props.onChange(option)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Checkbox({ label, value, onChange }: Field<boolean>) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
