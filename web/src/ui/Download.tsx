import { type MouseEvent, type ReactNode, useState } from "react";
import { problemOf } from "../api/client";
import { useAccess } from "../api/reads";
import { asReader } from "../api/secrets";
import { Refusal } from "./Refusal";

/** A link to a file of the API. A private service needs a header, which no link can send. */
export function Download({ href, children }: { href: string; children: ReactNode }) {
  const [isPrivate, [error, setError]] = [useAccess().data?.private, useState<Error>()];

  async function fetchWithKey(event: MouseEvent) {
    event.preventDefault();
    try {
      const reply = await asReader(new Request(href));
      if (!reply.ok) throw problemOf(await reply.json());
      const download = /"(.*)"/.exec(reply.headers.get("Content-Disposition") ?? "")?.[1];
      const file = URL.createObjectURL(await reply.blob());
      Object.assign(document.createElement("a"), { href: file, download }).click();
      setError(undefined);
    } catch (failure) {
      setError(failure as Error);
    }
  }

  return (
    <>
      <a className="button" href={href} download onClick={isPrivate ? fetchWithKey : undefined}>
        {children}
      </a>
      <Refusal error={error} />
    </>
  );
}
