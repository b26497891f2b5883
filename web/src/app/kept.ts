import { useSyncExternalStore } from "react";

/** A value that components can watch, and that code outside them can set. */
export class Shared<Value> {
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

/** One that outlives a reload, where the browser allows storage. By default all tabs share it. */
export class Kept<Value> extends Shared<Value> {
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

/** A kept value for each game. Past `most` games, that which was set longest ago is dropped. */
export class KeptByGame<Value> extends Kept<[game: string, value: Value][]> {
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

export const useKept = <Value>(kept: Shared<Value>) =>
  useSyncExternalStore(kept.subscribe, () => kept.get());

export const useKeptFor = <Value>(kept: KeptByGame<Value>, game: string) =>
  useSyncExternalStore(kept.subscribe, () => kept.of(game));
