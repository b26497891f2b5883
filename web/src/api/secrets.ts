/** The secrets that this browser holds, and reading with whichever of them is good for it. */
import { PersistedByGame, PersistedValue } from "../app/sharedValues";

export const token = new PersistedValue("token", "");
export const memberKey = new PersistedValue("member", "");
export const scorerKeys = new PersistedByGame<string>("scorer-keys");
/** By `games/ID` or `competitions/ID`, the keys that only watch. */
export const watchKeys = new PersistedByGame<string>("watch-keys", 50);

/** A secret that replaces none until the service has accepted it. */
export type Offer = { secret: string; game?: string; inLink?: boolean; isMembers?: boolean };
export const offers = new PersistedValue<Offer[]>("offered", []);

export function bearer(secret: string): Record<string, string> {
  // A header holds bytes, and the service compares them with the token's UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(secret.replace(/\p{Cc}/gu, "")));
  return secret ? { Authorization: `Bearer ${bytes}` } : {};
}

/** The game or competition that an address of the page or of the API is about. */
export function subjectOf(address: string) {
  const { pathname, searchParams } = new URL(address, location.origin);
  const game = pathname.endsWith("/access") && searchParams.get("game");
  return game
    ? `games/${game}`
    : /^(?:\/api\/v1)?\/((?:games|competitions)\/[\w-]+)/.exec(pathname)?.[1];
}

/** The keys that may be good for one game or competition. A fixture's game takes its competition's. */
export function keysFor(subject = ""): string[] {
  const game = subject.replace(/^games\//, "");
  const watching = watchKeys
    .get()
    .filter(([of]) => of === subject || (game.startsWith("fx-") && of.startsWith("competitions/")));
  const offered = offers.get().filter((offer) => offer.game === game);
  const all = [
    scorerKeys.of(game),
    ...offered.map(({ secret }) => secret),
    ...watching.map(([, key]) => key).reverse(),
  ];
  return all.filter((key) => key !== undefined);
}

/** Sends a request that names no secret with each in turn, until one is not refused. */
export async function asReader(request: Request, options?: RequestInit): Promise<Response> {
  const offered = offers.get().flatMap(({ secret, game }) => (game ? [] : [secret]));
  const held = [token.get(), memberKey.get(), ...offered, ...keysFor(subjectOf(request.url))];
  const secrets = request.headers.has("Authorization") ? [] : held.filter(Boolean);
  for (const secret of secrets) {
    const headers = { ...Object.fromEntries(request.headers), ...bearer(secret) };
    const reply = await fetch(request.clone(), { ...options, headers });
    if (reply.status !== 403 || secret === secrets.at(-1)) return reply;
  }
  return fetch(request, options);
}
