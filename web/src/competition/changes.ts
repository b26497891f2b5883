/** The writes that change a competition. They share one queue, and so keep their order. */

import { useTranslation } from "react-i18next";
import { call } from "../api/sending";
import type { Command, Game } from "../api/types";
import { type Reactions, useWrite } from "../api/writes";
import type { Competition, Decision, Fixture } from "./data";
import { versus } from "./wording";

type Play = { commands: Command[]; date?: string; side1?: string; side2?: string };

const useChange = <Reply>({ id }: Competition, form: string, reactions?: Reactions<Reply>) =>
  useWrite(`${form}:${id}`, reactions, `competitions/${id}`);

/** One form's decisions. An undo is meant for the competition as it was shown. */
export function useDecision(now: Competition, form: string, reactions?: Reactions<unknown>) {
  const writing = useChange(now, form, reactions);

  function write(body: Decision, words: string) {
    const query = { expected_version: body.type === "undo" ? now.version : undefined };
    const params = { path: { id: now.id }, query };
    writing.write(call("post", "/api/v1/competitions/{id}/commands", { params, body }), words);
  }

  return { ...writing, write };
}

/** One form's way to open a fixture's game, or to give it its result. */
export function usePlay(
  now: Competition,
  fixture: Fixture,
  form: string,
  reactions: Reactions<Game>,
) {
  const [{ t }, writing] = [useTranslation(), useChange(now, `${form}:${fixture.id}`, reactions)];

  function write({ commands: body, ...query }: Play, words: string) {
    const params = { path: { id: now.id, fixture: fixture.id }, query };
    const request = call("post", "/api/v1/competitions/{id}/fixtures/{fixture}", { params, body });
    writing.write(request, `${versus(fixture, t)}: ${words}`);
  }

  return { ...writing, write };
}
