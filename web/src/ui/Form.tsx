import { type ReactNode, useEffect, useRef } from "react";
import { Refusal, type Trouble } from "./Refusal";

type Props = {
  action: string;
  onSubmit: () => void;
  busy?: boolean;
  /** A refusal that belongs to no one field. */
  error?: Trouble;
  secondary?: ReactNode;
  children: ReactNode;
};

export function Form({ action, onSubmit, busy, error, secondary, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  // On a phone the field at fault may be far above the button, which would then seem dead.
  useEffect(() => {
    if (!busy) form.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [busy]);
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit();
      }}
    >
      {children}
      <Refusal error={error} />
      <div className="row">
        <button type="submit" className="primary" aria-disabled={busy}>
          {action}
        </button>
        {secondary}
      </div>
    </form>
  );
}
