import type { Schemas } from "../api/types";

/** All that the page can show of a kind of game that it does not know. */
export function Summary({ state }: { state: Schemas["View"] }) {
  return (
    <p className="panel summary" aria-live="polite">
      {state.summary}
    </p>
  );
}
