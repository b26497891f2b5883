/** Gives every unit test the little of the page that its logic needs: English, and storage. */

import i18next from "i18next";
import { beforeEach, vi } from "vitest";
import en from "../locales/en";

function emptyStorage() {
  const items = new Map<string, string>();
  return { getItem: (key: string) => items.get(key) ?? null, setItem: items.set.bind(items) };
}

// Persisted values start listening as their modules are imported.
vi.stubGlobal("addEventListener", () => {});

beforeEach(async () => {
  vi.stubGlobal("window", { localStorage: emptyStorage(), sessionStorage: emptyStorage() });
  await i18next.init({ lng: "en", resources: { en: { translation: en } } });
});
