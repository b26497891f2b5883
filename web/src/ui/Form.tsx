import { type ReactNode, useEffect, useRef } from "react";
import type { Writing } from "../api/writes";
import { confirmed } from "./Confirmation";
import { Refusal, type Trouble } from "./Refusal";

type Props = {
  action: string;
  /** Until what it returns has resolved, the form is not submitted again. */
  onSubmit: () => unknown;
  request?: Writing;
  /** All that has been entered. A change to it clears the request's refusal. */
  entered?: unknown;
  /** The part of the refusal that belongs to no one field. */
  error?: Trouble;
  /** Whether Enter goes on to the next field, where sending too soon would do harm. */
  enterMovesOn?: boolean;
  secondary?: ReactNode;
  children?: ReactNode;
};

export function Form({
  action,
  onSubmit,
  request,
  entered,
  error,
  enterMovesOn,
  secondary,
  children,
}: Props) {
  const form = useRef<HTMLFormElement>(null);
  const isChecking = useRef(false);
  const refusal = request?.error;

  useEffect(() => {
    if (!refusal) return;
    const field = form.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    field?.focus({ preventScroll: true });
    field?.scrollIntoView({ block: "center" });
  }, [refusal]);

  // Fields may show a write's effect while it waits, and come back to what was sent if it is refused.
  const [now, submitted] = [JSON.stringify(entered), useRef<string>(undefined)];
  useEffect(() => void (now !== submitted.current && request?.refuse()), [now]);

  async function submit() {
    if (request?.busy || isChecking.current) return;
    isChecking.current = true;
    submitted.current = now;
    try {
      const doubts = form.current?.querySelectorAll<HTMLElement>("[data-question]") ?? [];
      for (const question of new Set(Array.from(doubts, ({ dataset }) => dataset.question ?? "")))
        if (!(await confirmed(question, action))) return;
      await onSubmit();
    } finally {
      isChecking.current = false;
    }
  }

  function moveOn(from: HTMLInputElement) {
    const stops = [...(form.current?.querySelectorAll<HTMLElement>(".joined > input") ?? [])];
    stops[stops.indexOf(from) + 1]?.focus();
  }

  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onKeyDown={(event) => {
        if (!enterMovesOn || event.key !== "Enter" || !(event.target instanceof HTMLInputElement))
          return;
        event.preventDefault();
        if (event.target.type !== "checkbox") moveOn(event.target);
      }}
    >
      <fieldset className="contents" role="none" disabled={request?.isLate}>
        {children}
      </fieldset>
      <Refusal error={error} />
      <div className="row">
        <button type="submit" className="primary" aria-disabled={request?.busy}>
          {action}
        </button>
        {secondary}
      </div>
    </form>
  );
}
