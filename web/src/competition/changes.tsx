/**
 * The writes that change a competition. They belong to its page, since a form goes when its
 * fixture is played elsewhere, and whatever it had not yet sent must still come to an end.
 */

import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { rememberGame } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Command, Game } from "../api/types";
import { useWrite, type Writing, writeHeaders } from "../api/writes";
import { phraseOf } from "../ui/phrases";
import { type Competition, type Decision, onceShown } from "./data";
import { versus } from "./wording";

type Play = { fixture: string; commands: Command[]; date?: string; side1?: string; side2?: string };
type Change = { form: string; body: Decision | Play };
type Owner = Writing & {
  write: (change: Change) => void;
  latest?: Change;
  whenDone: Map<string, ((reply: Game) => void) | undefined>;
  show: (form: string) => () => void;
};

const OwnerOfChanges = createContext<Owner>(undefined as never);

/** An undo is meant for the competition as it was shown. */
async function send(id: string, body: Change["body"], key: string, shown?: number) {
  if ("type" in body) {
    const query = { expected_version: body.type === "undo" ? shown : undefined };
    const options = { params: { path: { id }, query }, body, ...writeHeaders(key) };
    return bodyOf(api.POST("/api/v1/competitions/{id}/commands", options));
  }
  const { fixture, commands, ...query } = body as Play;
  const params = { path: { id, fixture }, query };
  const options = { params, body: commands, ...writeHeaders(key) };
  const game = await bodyOf(api.POST("/api/v1/competitions/{id}/fixtures/{fixture}", options));
  rememberGame(game as Game);
  return game;
}

/** Sends its children's changes, and tells of trouble with one whose form is no longer shown. */
export function Changes({ now, children }: { now: Competition; children: ReactNode }) {
  const { t } = useTranslation();
  const [[latest, setLatest], [shown, setShown]] = [useState<Change>(), useState<string[]>([])];
  const whenDone = useRef<Owner["whenDone"]>(new Map()).current;
  const writing = useWrite(
    `change:${now.id}`,
    (change: Change, key, version) => {
      setLatest(change);
      return onceShown(send(now.id, change.body, key, version));
    },
    (reply, { form }) => whenDone.get(form)?.(reply as Game),
    now.version,
  );

  function show(form: string) {
    setShown((forms) => [...forms, form]);
    return () => setShown((forms) => forms.filter((other) => other !== form));
  }

  const fixture = now.fixtures.find(({ id }) => id === (latest?.body as Play | undefined)?.fixture);
  const what = fixture ? versus(fixture, t) : now.name;
  return (
    <OwnerOfChanges value={{ ...writing, latest, whenDone, show }}>
      {writing.error && latest && !shown.includes(latest.form) && (
        <p className="refusal" role="alert">
          {t(writing.busy ? "competition.notSentYet" : "competition.notSaved", { what })}{" "}
          {phraseOf(writing.error, t)}
        </p>
      )}
      {children}
    </OwnerOfChanges>
  );
}

/** One form's share of the changes. `onDone` may run after the form has gone. */
export function useChange(form: string, onDone?: (game: Game) => void) {
  const [owner, [objection, setObjection]] = [use(OwnerOfChanges), useState<Error>()];
  const isOwn = owner.latest?.form === form;
  useEffect(() => owner.show(form), [form]);
  useEffect(() => void owner.whenDone.set(form, onDone));
  return {
    busy: owner.busy,
    error: objection ?? (isOwn ? owner.error : undefined),
    write(body: Change["body"]) {
      setObjection(undefined);
      owner.write({ form, body });
    },
    refuse(error?: Error) {
      setObjection(error);
      if (isOwn) owner.refuse();
    },
  };
}
