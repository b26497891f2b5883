/** A request as data, which can be stored, and sending one. Only the outbox sends. */

import type { FetchOptions } from "openapi-fetch";
import { cache, rememberGame } from "./cache";
import { api, bodyOf, ifPrompt, isRefusal, pause, problemOf } from "./client";
import { authorization } from "./credentials";
import { renamedFor } from "./renames";
import type { paths } from "./schema";
import type { Command, Game, Schemas } from "./types";

const POLL_JOB_MS = 200;
const JOBS = "/api/v1/jobs";

type Method = "post" | "patch" | "delete";
type Call = { method: Method; path: keyof paths; options: object; isSlow?: boolean };

/** A command for the game whose queue it is in, or else any call of the API. */
export type Request =
  { command: Command | Command[]; call?: undefined } | { call: Call; command?: undefined };

/** A call that `isSlow` is given as long as it takes. */
export const call = <M extends Method, Path extends keyof paths>(
  method: M,
  path: Path,
  options: FetchOptions<paths[Path][M]>,
  isSlow?: boolean,
): Request => ({ call: { method, path, options, isSlow } });

/** The reply to a job is its result, once it has finished. */
export const job = (body: Schemas["JobRequest"]) => call("post", JOBS, { body }, true);

const headersFor = (key: string, game?: string) => ({
  ...authorization(game),
  "Idempotency-Key": key,
});

/** Returns the reply, once what the page shows has caught up with it. */
export async function send(
  write: Request & { key: string; isAwaited?: boolean; shown?: number },
  queue: string,
  expected?: number,
): Promise<unknown> {
  if (write.call) {
    const reply = await sendCall(write.call, write.key);
    await ifPrompt(cache.invalidateQueries({ predicate: (it) => it.queryKey[0] !== "access" }));
    return reply;
  }
  const { command, key, shown } = write;
  const meant = shown && expected ? await renamedFor(command, queue, shown, expected) : command;
  const game = await sendCommand(queue, meant, key, expected);
  if (write.isAwaited) await ifPrompt(cache.invalidateQueries({ queryKey: ["competition"] }));
  return game;
}

async function sendCommand(id: string, body: Command | Command[], key: string, expected?: number) {
  const params = { path: { id }, query: { expected_version: expected } };
  // A hidden page may be one that is being closed.
  const options = { params, body, keepalive: document.hidden, headers: headersFor(key, id) };
  try {
    return rememberGame((await bodyOf(api.POST("/api/v1/games/{id}/commands", options))) as Game);
  } catch (error) {
    // Whoever is told that the game has moved on must see where to.
    if (isRefusal(error) && error.code === "version_conflict") {
      const now = { path: { id }, query: { min_version: Number(error.params.current) } };
      rememberGame((await bodyOf(api.GET("/api/v1/games/{id}", { params: now }))) as Game);
    }
    throw error;
  }
}

async function sendCall({ method, path, options, isSlow }: Call, key: string) {
  const unhurried = isSlow && path !== JOBS && { fetch: (sent: RequestInfo) => fetch(sent) };
  const all = { ...options, ...unhurried, headers: headersFor(key) };
  const reply: object = await bodyOf(
    api.request(method as "post", path as typeof JOBS, all as never),
  );
  if (path === JOBS) return resultOf(reply as Schemas["JobReport"]);
  return "state" in reply && "opened_at" in reply ? rememberGame(reply as Game) : reply;
}

async function resultOf(report: Schemas["JobReport"]): Promise<unknown> {
  if (report.status === "finished") return report.result;
  // However it failed, the outcome is known, and the same key would only give it again.
  if (report.status === "failed") throw problemOf({ ...report.problem, status: 409 });
  await pause(POLL_JOB_MS);
  const params = { path: { id: report.id } };
  return resultOf(await bodyOf(api.GET("/api/v1/jobs/{id}", { params })));
}
