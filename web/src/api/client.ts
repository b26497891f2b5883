import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Schemas } from "./types";

export const api = createClient<paths>();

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
