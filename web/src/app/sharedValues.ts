import { useSyncExternalStore } from "react";

/** Holds a value that components can watch, and that code outside them can set. */
export class SharedValue<Value> {
  private readonly listeners = new Set<() => void>();

  constructor(protected value: Value) {}

  get(): Value {
    return this.value;
  }

  set(value: Value) {
    this.value = value;
    this.notify();
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  protected notify() {
    for (const listener of this.listeners) listener();
  }
}

/**
 * Holds a shared value in the browser's storage, so that it outlives a reload.
 *
 * By default all tabs share it. Where the browser allows no storage, it is held in memory.
 */
export class PersistedValue<Value> extends SharedValue<Value> {
  private readonly key: string;
  private text: string | null = null;
  private inMemoryOnly = false;

  constructor(
    name: string,
    value: Value,
    private readonly storage: "localStorage" | "sessionStorage" = "localStorage",
  ) {
    super(value);
    this.key = `scorelog:${name}`;
    addEventListener("storage", (event) => event.key === this.key && this.notify());
  }

  get(): Value {
    try {
      const text = this.inMemoryOnly ? null : window[this.storage].getItem(this.key);
      if (text !== null && text !== this.text) {
        this.text = text;
        this.value = JSON.parse(text);
      }
    } catch {
      // Storage is blocked or holds something else, so the value in memory stands.
    }
    return this.value;
  }

  set(value: Value) {
    this.text = JSON.stringify(value);
    try {
      window[this.storage].setItem(this.key, this.text);
    } catch {
      this.inMemoryOnly = true;
    }
    super.set(value);
  }
}

/** Persists one value for each game. Past `most` games, the one set longest ago is dropped. */
export class PersistedByGame<Value> extends PersistedValue<[game: string, value: Value][]> {
  constructor(
    name: string,
    private readonly most = Number.POSITIVE_INFINITY,
  ) {
    super(name, []);
  }

  of(game: string): Value | undefined {
    return this.get().find(([id]) => id === game)?.[1];
  }

  put(game: string, value: Value | undefined) {
    const others = this.get().filter(([id]) => id !== game);
    this.set(value === undefined ? others : [...others.slice(1 - this.most), [game, value]]);
  }
}

/** Returns a shared value, and renders the component again whenever it changes. */
export const useSharedValue = <Value>(shared: SharedValue<Value>) =>
  useSyncExternalStore(shared.subscribe, () => shared.get());

/** Returns one game's persisted value, and renders the component again whenever it changes. */
export const useValueForGame = <Value>(values: PersistedByGame<Value>, game: string) =>
  useSyncExternalStore(values.subscribe, () => values.of(game));
