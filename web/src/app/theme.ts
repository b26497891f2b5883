import { PersistedValue } from "./sharedValues";

export const THEMES = ["auto", "light", "dark"] as const;

export const theme = new PersistedValue<(typeof THEMES)[number]>("theme", "auto");

export function startTheming() {
  const apply = () => document.documentElement.setAttribute("data-theme", theme.get());
  theme.subscribe(apply);
  apply();
}
