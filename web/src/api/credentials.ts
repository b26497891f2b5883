/** Taking secrets from links, and finding out what they allow. */
import { PersistedByGame, SharedValue } from "../app/sharedValues";
import { cache } from "./cache";
import { api, bodyOf, Problem } from "./client";
import {
  bearer,
  memberKey,
  type Offer,
  offers,
  scorerKeys,
  subjectOf,
  token,
  watchKeys,
} from "./secrets";
import type { Schemas } from "./types";

/** The one seat that this browser plays in a game, if it does not play them all. */
export const ownSeats = new PersistedByGame<number>("seats", 50);
/** Whether the token or key in a link was refused, and none has been accepted since. */
export const linkRefused = new SharedValue(false);

// Another tab may open another member's link, and this one then speaks for that member too.
memberKey.subscribe(() =>
  cache.invalidateQueries({ queryKey: ["access"] }, { cancelRefetch: false }),
);

/** Offers a secret, which is tried when access is next checked. */
export const offer = (offered: Offer) => offers.set([...offers.get(), offered]);

/**
 * Secrets travel in the fragment, which no server or log sees, and leave the address bar at once.
 * One that only watches stays there, since an iframe may have no storage.
 */
export function adoptCredentials() {
  const fragment = new URLSearchParams(location.hash.slice(1).replace(/\+/g, "%2B"));
  const names = ["token", "key", "seat", "member", "watch"];
  const [given, key, seat, member, watch] = names.map((name) => fragment.get(name)?.trim());
  const [game, subject] = [
    /^\/games\/([\w-]+)/.exec(location.pathname)?.[1],
    subjectOf(location.href),
  ];
  if (given) offer({ secret: given, inLink: true });
  if (member) offer({ secret: member, inLink: true, isMembers: true });
  if (key && game) offer({ secret: key, game, inLink: true });
  if (watch && subject) watchKeys.put(subject, watch);
  if ((key || seat) && game) ownSeats.put(game, Number(seat) || undefined);
  if (given || key || seat || member)
    history.replaceState(null, "", location.pathname + location.search);
}

const secretFor = (game?: string) =>
  (game && scorerKeys.of(game)) || token.get() || memberKey.get();

export const authorization = (game?: string) => bearer(secretFor(game));

/** `isLocked` says that the service is private, and does not even let this secret read. */
type Access = Partial<Schemas["Permission"]> & { allowed: boolean; isLocked?: boolean };

async function accessWith(secret: string, game?: string): Promise<Access> {
  const request = api.GET("/api/v1/access", {
    params: { query: { game } },
    headers: bearer(secret),
  });
  return bodyOf(request).catch((error) => {
    if (!(error instanceof Problem && [401, 403].includes(error.status))) throw error;
    return { allowed: false, private: true, isLocked: true };
  });
}

async function tryOffers() {
  for (const { secret, game, inLink, isMembers } of offers.get()) {
    const { allowed, seat, member } = await accessWith(secret, game);
    const held = allowed && seat ? await accessWith(secretFor(game), game) : undefined;
    const [isLess, works] = [held?.allowed && !held.seat, isMembers ? Boolean(member) : allowed];
    if (works && !game) (isMembers ? memberKey : token).set(secret);
    if (works || inLink) linkRefused.set(!works);
    if (works && game && !isLess) scorerKeys.put(game, secret);
    offers.set(offers.get().filter((other) => other.secret !== secret));
  }
}

/** A secret gives way to one that allows more, as after the service got a new token. */
export async function checkAccess(game?: string) {
  await tryOffers();
  const access = await accessWith(secretFor(game), game);
  if (access.allowed && !access.seat && !access.only_scores) return access;
  if (game && scorerKeys.of(game) && token.get()) {
    const byToken = await accessWith(token.get(), game);
    if (byToken.allowed) scorerKeys.put(game, undefined);
    if (byToken.allowed) return byToken;
  }
  if (access.allowed || access.member || !memberKey.get()) return access;
  const asMember = await accessWith(memberKey.get(), game);
  if (!asMember.member) return access;
  if (game && scorerKeys.of(game)) scorerKeys.put(game, undefined);
  else token.set("");
  return asMember;
}

/** The member whose link this browser has opened, also if it has the token. Null if none works. */
export async function checkMember() {
  await tryOffers();
  return (memberKey.get() && (await accessWith(memberKey.get())).member) || null;
}
