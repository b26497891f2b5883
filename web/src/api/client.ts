import createClient from "openapi-fetch";
import { SharedValue } from "../app/sharedValues";
import type { paths } from "./schema";
import { asReader } from "./secrets";
import type { Schemas } from "./types";

/** Longer than the service itself makes a read wait. */
const READ_PATIENCE_MS = 12_000;
const WRITE_PATIENCE_MS = 8_000;
const CHECK_PATIENCE_MS = 3_000;

/** Whether the latest request went unanswered. */
export const cutOff = new SharedValue(false);

/** A connection that hangs fails no request by itself. */
async function patiently(request: Request): Promise<Response> {
  const abort = new AbortController();
  const patience = request.method === "GET" ? READ_PATIENCE_MS : WRITE_PATIENCE_MS;
  const timer = setTimeout(() => abort.abort(), patience);
  request.signal.addEventListener("abort", () => abort.abort());
  try {
    const reply = await asReader(request, { signal: abort.signal });
    await reply.clone().blob();
    // A proxy answers these for a service that is away.
    cutOff.set(reply.status === 502 || reply.status === 504);
    return reply;
  } catch (error) {
    if (!request.signal.aborted) cutOff.set(true);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export const api = createClient<paths>({ fetch: patiently });

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** For a check before a write, which must not hold it up: nothing if the read fails or is slow. */
export const ifPrompt = <Value>(read: Promise<Value>) =>
  Promise.race([read.catch(() => undefined), pause(CHECK_PATIENCE_MS).then(() => undefined)]);

/** The service answered with a problem document. Any other error means that it did not answer. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly code?: string,
    readonly params: Record<string, unknown> = {},
    readonly errors: Schemas["FieldProblem"][] = [],
  ) {
    super(detail);
  }
}

/** Whether asking again would get the same answer. */
export const isRefusal = (error: unknown): error is Problem =>
  error instanceof Problem && error.status < 500 && error.status !== 408 && error.status !== 429;

type Reply<Body> = { data?: Body; error?: Partial<Schemas["Problem"]>; response: Response };

export async function bodyOf<Body>(request: Promise<Reply<Body>>): Promise<Body> {
  const { data, error, response } = await request;
  if (data !== undefined) return data;
  throw problemOf({ ...error, status: response.status });
}

export function problemOf(document: Partial<Schemas["Problem"]>): Problem {
  const { status = 500, detail = `HTTP ${status}`, code, params, errors } = document;
  return new Problem(status, detail, code, params, errors);
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how phones reach a laptop. */
export function randomText(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
