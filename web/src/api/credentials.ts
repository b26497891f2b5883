/** The token and the games' keys. A new one replaces none until the service has accepted it. */

import { PersistedByGame, PersistedValue, SharedValue } from "../app/sharedValues";
import { api, bodyOf } from "./client";

const token = new PersistedValue("token", "");
const scorerKeys = new PersistedByGame<string>("scorer-keys");
const offers = new PersistedValue<{ secret: string; game?: string; inLink?: boolean }[]>(
  "offered",
  [],
);

/** The one seat that this browser plays in a game, if it does not play them all. */
export const ownSeats = new PersistedByGame<number>("seats", 50);

/** Whether the token in a link was refused, and none has been accepted since. */
export const linkRefused = new SharedValue(false);

/** Offers a game's key, or with no game the token. It is tried when access is next checked. */
export function offer(secret: string, game?: string, inLink?: boolean) {
  offers.set([...offers.get(), { secret, game, inLink }]);
}

/** Secrets travel in the fragment, which no server or log sees, and leave the address bar at once. */
export function adoptCredentials() {
  const fragment = new URLSearchParams(location.hash.slice(1).replace(/\+/g, "%2B"));
  const [given, key, seat] = ["token", "key", "seat"].map((name) => fragment.get(name)?.trim());
  const game = /^\/games\/([\w-]+)/.exec(location.pathname)?.[1];
  if (given) offer(given, undefined, true);
  if (key && game) offer(key, game);
  if ((key || seat) && game) ownSeats.put(game, Number(seat) || undefined);
  if (given || key || seat) history.replaceState(null, "", location.pathname + location.search);
}

const secretFor = (game?: string) => (game && scorerKeys.of(game)) || token.get();

function bearer(secret: string): Record<string, string> {
  // A header holds bytes, and the service compares them with the token's UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(secret.replace(/\p{Cc}/gu, "")));
  return secret ? { Authorization: `Bearer ${bytes}` } : {};
}

export const authorization = (game?: string) => bearer(secretFor(game));

function accessWith(secret: string, game?: string) {
  return bodyOf(
    api.GET("/api/v1/access", { params: { query: { game } }, headers: bearer(secret) }),
  );
}

async function tryOffers() {
  for (const { secret, game, inLink } of offers.get()) {
    const { allowed, seat } = await accessWith(secret, game);
    const held = allowed && seat ? await accessWith(secretFor(game), game) : undefined;
    const isLess = held?.allowed && !held.seat;
    if (allowed && !game) token.set(secret);
    if (!game && (allowed || inLink)) linkRefused.set(!allowed);
    if (allowed && game && !isLess) scorerKeys.put(game, secret);
    offers.set(offers.get().filter((other) => other.secret !== secret));
  }
}

/** A key gives way to the token if that allows more, as after the service got a new token. */
export async function checkAccess(game?: string) {
  await tryOffers();
  const access = await accessWith(secretFor(game), game);
  if (!game || !token.get() || (access.allowed && !access.seat)) return access;
  const byToken = await accessWith(token.get(), game);
  if (byToken.allowed) scorerKeys.put(game, undefined);
  return byToken.allowed ? byToken : access;
}
