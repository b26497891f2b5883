/** What has been entered and not yet sent. It stays with its tab across links, Back and a reload. */

import { PersistedValue, useSharedValue } from "./sharedValues";

const drafts = new Map<string, PersistedValue<unknown>>();

export function draftOf<Value>(name: string) {
  if (!drafts.has(name))
    drafts.set(name, new PersistedValue<unknown>(`draft:${name}`, null, "sessionStorage"));
  return drafts.get(name) as PersistedValue<Value | null>;
}

/**
 * Gives a form's fields, a way to change some, a way to forget the changes, and whether some lapsed.
 *
 * Only what was changed is kept, so every other field follows `initial`. The changes count only
 * while the `basis` on which they were made is the same, such as the score that they correct.
 */
export function useDraft<Value extends object>(name: string, initial: Value, basis?: unknown) {
  type Kept = { basis: string; changes: Partial<Value> };
  const [draft, now] = [draftOf<Kept>(name), JSON.stringify([basis])];
  const changesIn = (kept: Kept | null) => (kept?.basis === now ? kept.changes : {});
  const change = (fields: Partial<Value>) =>
    draft.set({ basis: now, changes: { ...changesIn(draft.get()), ...fields } });
  const kept = useSharedValue(draft);
  const fields: Value = { ...initial, ...changesIn(kept) };
  return [fields, change, () => draft.set(null), Boolean(kept && kept.basis !== now)] as const;
}
