import { Kept } from "../app/kept";

const token = new Kept("token", "");
const scorerKeys = new Kept<[game: string, key: string][]>("scorer-keys", []);

export function keepToken(text: string) {
  token.set(text.trim());
  // Keys are derived from the token, so those kept so far are either redundant or out of date.
  scorerKeys.set([]);
}

/** Secrets travel in the fragment, which no server or log sees, and leave the address bar at once. */
export function adoptCredentials() {
  const fragment = new URLSearchParams(location.hash.slice(1).replace(/\+/g, "%2B"));
  const [given, key] = [fragment.get("token"), fragment.get("key")];
  const game = /^\/games\/([\w-]+)/.exec(location.pathname)?.[1];
  if (given) keepToken(given);
  if (key && game) scorerKeys.set([...new Map(scorerKeys.get()).set(game, key)]);
  if (given || key) history.replaceState(null, "", location.pathname + location.search);
}

export function authorization(game?: string): Record<string, string> {
  const secret = (game && new Map(scorerKeys.get()).get(game)) || token.get();
  if (!secret) return {};
  // A header holds bytes, and the service compares them with the token's UTF-8.
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(secret))}` };
}
