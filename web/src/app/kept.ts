import { useSyncExternalStore } from "react";

/** A value that outlives a reload and is shared by tabs, where the browser allows storage. */
export class Kept<Value> {
  private readonly key: string;
  private readonly listeners = new Set<() => void>();
  private text: string | null = null;
  private inMemoryOnly = false;

  constructor(
    name: string,
    private value: Value,
  ) {
    this.key = `scorelog:${name}`;
    addEventListener("storage", (event) => event.key === this.key && this.notify());
  }

  get = (): Value => {
    try {
      const text = this.inMemoryOnly ? null : localStorage.getItem(this.key);
      if (text !== null && text !== this.text) {
        this.text = text;
        this.value = JSON.parse(text);
      }
    } catch {
      // Storage is blocked or holds something else, so the value in memory stands.
    }
    return this.value;
  };

  set(value: Value) {
    this.value = value;
    this.text = JSON.stringify(value);
    try {
      localStorage.setItem(this.key, this.text);
    } catch {
      this.inMemoryOnly = true;
    }
    this.notify();
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  private notify() {
    for (const listener of this.listeners) listener();
  }
}

export const useKept = <Value>(kept: Kept<Value>) => useSyncExternalStore(kept.subscribe, kept.get);
