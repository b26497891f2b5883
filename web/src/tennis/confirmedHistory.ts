/**
 * A confirmed history is a match as the service last confirmed it to the pad, with the last few
 * steps that led there.
 *
 * It is what the waiting taps build on, what Undo goes back along, and what a reload with no
 * connection starts from.
 */

import i18next from "i18next";
import { lastStored, type Write } from "../api/outbox";
import { readGame } from "../api/reads";
import type { Match, Schemas } from "../api/types";
import { PersistedByGame } from "../app/sharedValues";
import { describeEvent } from "../game/describeEvent";
import { readUndoable } from "../game/undoing";
import { after } from "./provisional";

const MOST_STEPS = 12;
/** The commands that the pad has no button for, with their events. */
const CORRECTIONS = {
  correct: "ScoreCorrected",
  result: "ResultRecorded",
  amend: "MatchAmended",
  rename: "Renamed",
  void: "Voided",
};

type State = Schemas["MatchView"];
/** A step `isCorrection` unless the pad has a button for it. */
type Step = { before: State; words: string; isCorrection?: boolean };
type Move = Pick<Write, "command" | "words">;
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

const typeOf = ({ command }: Move) => [command].flat()[0]?.type ?? "";

const stepFrom = (before: State, move: Move): Step => ({
  before,
  words: move.words,
  isCorrection: typeOf(move) in CORRECTIONS,
});

lastStored.subscribe(() => {
  const { write, expected, game } = lastStored.get() ?? {};
  if (write && game && confirmedHistories.of(game.id)) advance(expected, write, game as Match);
});

export function advance(expected: number | undefined, move: Move, match: Match) {
  const history = confirmedHistories.of(match.id);
  // A command that changes nothing is stored as no event, and leaves the history as it is.
  if (!history || history.match.version !== expected || match.version === expected)
    return startAt(match);
  const steps =
    typeOf(move) === "undo"
      ? history.steps.slice(0, -1)
      : [...history.steps, stepFrom(history.match.state, move)];
  confirmedHistories.put(match.id, {
    match,
    steps: steps.slice(-MOST_STEPS),
    isWhole: history.isWhole && steps.length <= MOST_STEPS,
  });
}

/** Asks the service for the step that came before a history that has none. */
export async function lookBack(match: Match) {
  const event = await readUndoable(match);
  const earlier = event && ((await readGame(match.id, undefined, event.command - 1)) as Match);
  const history = confirmedHistories.of(match.id);
  if (history?.match.version !== match.version || history.steps.length) return;
  const isCorrection = Object.values(CORRECTIONS).includes(event?.type ?? "");
  const steps = earlier
    ? [{ before: earlier.state, words: describeEvent(event, match, i18next.t), isCorrection }]
    : [];
  confirmedHistories.put(match.id, { match, steps, isWhole: !earlier || earlier.version === 1 });
}

/**
 * The state after some more commands.
 *
 * It is unknown past an undo that goes behind the history, and past what only the service works out.
 */
export function ahead({ match, steps: known }: ConfirmedHistory, moves: Move[]) {
  let state: State | undefined = match.state;
  const steps = [...known];
  for (const move of moves) {
    const [type, [command]] = [typeOf(move), [move.command].flat()];
    if (type === "undo") state = steps.pop()?.before;
    else if (state && command) {
      steps.push(stepFrom(state, move));
      const keepsTheScore = !["correct", "result", "void"].includes(type);
      state = after(state, command) ?? (keepsTheScore ? state : undefined);
    }
  }
  return { state, steps };
}
