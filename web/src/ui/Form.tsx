import type { ReactNode } from "react";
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
  return (
    <form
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
