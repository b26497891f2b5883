/** What has been entered and not yet sent. It stays with its tab across links, Back and a reload. */

import { PersistedValue, useSharedValue } from "./sharedValues";

const drafts = new Map<string, PersistedValue<unknown>>();

export function draftOf<Value>(name: string) {
  if (!drafts.has(name))
    drafts.set(name, new PersistedValue<unknown>(`draft:${name}`, null, "sessionStorage"));
  return drafts.get(name) as PersistedValue<Value | null>;
}

/** Gives the draft, a way to change some of its fields, and a way to forget it. */
export function useDraft<Value extends object>(name: string, initial: Value) {
  const draft = draftOf<Value>(name);
  function change(fields: Partial<Value> | ((now: Value) => Partial<Value>)) {
    const now = { ...initial, ...draft.get() };
    draft.set({ ...now, ...(typeof fields === "function" ? fields(now) : fields) });
  }
  return [useSharedValue(draft) ?? initial, change, () => draft.set(null)] as const;
}
