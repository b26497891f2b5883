/**
 * A confirmed history is a match as the service last confirmed it to the pad, with the last few
 * steps that led there.
 *
 * It is what the waiting taps build on, what Undo goes back along, and what a reload with no
 * connection starts from.
 */

import i18next from "i18next";
import { readGame } from "../api/reads";
import type { Command, Match, Schemas } from "../api/types";
import { PersistedByGame } from "../app/sharedValues";
import { describeEvent } from "../game/describeEvent";
import { undoableAt } from "../game/undoing";
import { after } from "./provisional";
import { describeCommand } from "./wording";

const MOST_STEPS = 12;

type State = Schemas["MatchView"];
type Step = { before: State; words: string };
/** This holds a match and its last steps. It `isWhole` if nothing before them can be undone. */
type ConfirmedHistory = { match: Match; steps: Step[]; isWhole: boolean };

/** This stores the histories of the last four matches. Browsers hold them under "trails". */
export const confirmedHistories = new PersistedByGame<ConfirmedHistory>("trails", 4);

/** Starts afresh if the match has moved by anything but this pad's taps. */
export function startAt(match: Match) {
  const known = confirmedHistories.of(match.id)?.match;
  if (known?.version === match.version && known.opened_at === match.opened_at) return;
  confirmedHistories.put(match.id, { match, steps: [], isWhole: match.version === 1 });
}

const stepFrom = (before: State, command: Command): Step => ({
  before,
  words: describeCommand(command, before, i18next.t),
});

export function advance(expected: number, command: Command, match: Match) {
  const history = confirmedHistories.of(match.id);
  if (history?.match.version !== expected) return startAt(match);
  const steps =
    command.type === "undo"
      ? history.steps.slice(0, -1)
      : [...history.steps, stepFrom(history.match.state, command)];
  confirmedHistories.put(match.id, {
    match,
    steps: steps.slice(-MOST_STEPS),
    isWhole: history.isWhole && steps.length <= MOST_STEPS,
  });
}

/** Asks the service for the step that came before a history that has none. */
export async function lookBack(match: Match) {
  const event = await undoableAt(match.id, match.version);
  const earlier = event && ((await readGame(match.id, undefined, event.command - 1)) as Match);
  const history = confirmedHistories.of(match.id);
  if (history?.match.version !== match.version || history.steps.length) return;
  const steps = earlier
    ? [{ before: earlier.state, words: describeEvent(event, match, i18next.t) }]
    : [];
  confirmedHistories.put(match.id, { match, steps, isWhole: !earlier || earlier.version === 1 });
}

/** The state after some more commands. It is unknown past an undo that goes behind the history. */
export function ahead({ match, steps: known }: ConfirmedHistory, commands: Command[]) {
  let state: State | undefined = match.state;
  const steps = [...known];
  for (const command of commands) {
    if (command.type === "undo") state = steps.pop()?.before;
    else if (state) {
      steps.push(stepFrom(state, command));
      state = after(state, command) ?? state;
    }
  }
  return { state, steps };
}
