/** Keeps something in the cache up to date: by a live stream if one can be had, and else by asking. */

import { useEffect } from "react";
import { PersistedValue } from "../app/sharedValues";
import { rememberGame } from "./cache";
import { cutOff, isRefusal, pause, randomText } from "./client";
import { readGame } from "./reads";
import { asReader } from "./secrets";

const ASK_EVERY_MS = 1_500;
const ASK_PATIENCE_MS = 3_000;
/** The service sends something every five seconds. */
const LONGEST_SILENCE_MS = 8_000;
const CLAIM_LASTS_MS = 4_000;

// A browser allows six connections a host, for all its tabs. Streams may take three of them.
const places = [1, 2, 3].map(
  (place) => new PersistedValue(`stream-${place}`, { holder: "", until: 0 }),
);

type Followed<Value> = {
  read: (signal: AbortSignal) => Promise<Value>;
  remember: (value: Value) => void;
};

export const useLive = (id: string) =>
  useFollowing(`games/${id}`, { read: (signal) => readGame(id, signal), remember: rememberGame });

/** Follows what is at a path under /api/v1, for as long as the component is shown. */
export function useFollowing<Value>(path: string, followed: Followed<Value>) {
  useEffect(() => {
    const leaving = new AbortController();
    follow(path, followed, leaving.signal);
    return () => leaving.abort();
  }, [path]);
}

async function follow<Value>(path: string, followed: Followed<Value>, left: AbortSignal) {
  while (!left.aborted) {
    if (!document.hidden) await listen(path, followed.remember, left).catch(() => {});
    if (!document.hidden && !left.aborted) await ask(followed);
    await pause(ASK_EVERY_MS);
  }
}

async function ask<Value>({ read, remember }: Followed<Value>) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), ASK_PATIENCE_MS);
  try {
    remember(await read(abort.signal));
  } catch (error) {
    if (!isRefusal(error)) cutOff.set(true);
  } finally {
    clearTimeout(timer);
  }
}

/** `EventSource` hides the comments that show a stream to be alive, so this reads it itself. */
async function listen<Value>(path: string, remember: (value: Value) => void, left: AbortSignal) {
  const place = places.find((each) => each.get().until < Date.now());
  if (!place) return;
  const [holder, abort] = [randomText(), new AbortController()];
  const claim = () => place.set({ holder, until: Date.now() + CLAIM_LASTS_MS });
  const end = () => abort.abort();
  let heard = Date.now();
  const timer = setInterval(() => {
    const isSilent = Date.now() - heard > LONGEST_SILENCE_MS;
    if (isSilent || document.hidden || place.get().holder !== holder) end();
    else claim();
  }, 1_000);
  claim();
  left.addEventListener("abort", end);
  addEventListener("offline", end);
  try {
    const reply = await asReader(new Request(`/api/v1/${path}/live`), {
      signal: abort.signal,
      cache: "no-store",
    });
    const [reader, decoder] = [reply.ok ? reply.body?.getReader() : undefined, new TextDecoder()];
    let text = "";
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      heard = Date.now();
      const lines = (text + decoder.decode(chunk.value, { stream: true })).split("\n");
      text = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data: ")) remember(JSON.parse(line.slice(6)));
    }
  } finally {
    end();
    clearInterval(timer);
    left.removeEventListener("abort", end);
    removeEventListener("offline", end);
    if (place.get().holder === holder) place.set({ holder: "", until: 0 });
  }
}
