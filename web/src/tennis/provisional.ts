/**
 * The score that a command will give, for the pad to show until the service has confirmed it.
 *
 * The service alone keeps the score. A test holds this to its rules in every format.
 */

import type { Command, Schemas } from "../api/types";

type State = Schemas["MatchView"];
type Pair = [number, number];
type Correction = Omit<Schemas["CorrectScore"], "type">;
type Race = { target: number; margin: number };

/** A match with its points as numbers, and the side that opened this game in place of the server. */
type Play = State & { won: Pair; opener: number; order: Schemas["Order"] };

const NAMES = ["0", "15", "30", "40", "AD"];
const FORFEITS = { retire: "retired", walkover: "walkover", default: "defaulted" } as const;
const PENALTIES = { warning: "warnings", point: "points", game: "games" } as const;

const other = (side: number) => 3 - side;
const sum = ([one, two]: Pair) => one + two;
const at = <T>(pair: [T, T], side: number) => pair[side - 1] as T;
const put = (pair: Pair, side: number, value: number): Pair =>
  side === 1 ? [value, pair[1]] : [pair[0], value];
const plusOne = (pair: Pair, side: number) => put(pair, side, at(pair, side) + 1);
const isWon = ({ target, margin }: Race, [one, two]: Pair) =>
  Math.max(one, two) >= target && Math.abs(one - two) >= margin;

export const isOver = ({ winner, status }: State) => winner !== null || status === "abandoned";

/** The rules of the set in play, from the format's code. */
function rulesOf({ format, sets, games }: Play) {
  const [, bestOf = "1", regular = "1", final = regular] =
    /^SET(\d)-S:([^-]+)(?:-F:(.+))?$/.exec(format) ?? [];
  const code = sets.length >= Number(bestOf) - 1 ? final : regular;
  const [, length, noAd, points, suddenDeath, level = length ?? "0"] =
    /^(\d+)?(NOAD)?\/?(?:TB(\d+)(NOAD)?(?:@(\d+))?)?$/.exec(code) ?? [];
  const tiebreak = Boolean(points) && games.every((count) => count === Number(level));
  const game = tiebreak
    ? { target: Number(points), margin: suddenDeath ? 1 : 2 }
    : { target: 4, margin: noAd ? 1 : 2 };
  const set = { target: Number(length), margin: format === "GAME" ? 1 : 2 };
  const tiebreakAt = points ? Number(level) : Number.POSITIVE_INFINITY;
  return {
    tiebreak,
    tiebreakAt,
    game,
    set,
    isOnlyTiebreak: !length,
    setsToWin: (Number(bestOf) + 1) / 2,
  };
}

/** How often the serve has changed sides within this game. */
const turnOf = ({ tiebreak, won }: Pick<Play, "tiebreak" | "won">) =>
  tiebreak ? Math.floor((sum(won) + 1) / 2) : 0;
const partnerAt = (turn: number, due: number) => (Math.floor(turn / 2) % 2 ? other(due) : due);

function playOf(state: State): Play | null {
  if (isOver(state) || !state.order) return null;
  const won = pointsOf(state.points, state.tiebreak);
  const opener = turnOf({ ...state, won }) % 2 ? other(state.server) : state.server;
  return { ...state, order: state.order, won, opener };
}

const pointsOf = (shown: readonly string[], tiebreak: boolean) =>
  shown.map((name) => (tiebreak ? Number(name) : NAMES.indexOf(name))) as Pair;

/** Null if the rules refuse the command, or only the service can work it out. */
export function after(state: State, command: Command): State | null {
  const play = playOf(state);
  const next = play && decide(play, command);
  return next && shown(next);
}

/** Who serves at another score, if all have served in their turn on the way there or back. */
export function serverAt(state: State, correction: Correction) {
  const before = playOf(state);
  let play = before && atScore(before, correction);
  if (!before || !play) return null;
  const gamesIn = ({ sets, games }: Play) =>
    sets.reduce((all, set) => all + sum(set.games), sum(games));
  const moved = gamesIn(play) - gamesIn(before);
  play = { ...play, opener: (moved && before.order.tiebreak_opener) || play.opener };
  for (let turns = ((moved % 4) + 4) % 4; turns > 0; turns--) play = withNextOpener(play);
  const { server, serving_player: player } = shown(play);
  return { server, player };
}

function withNextOpener(play: Play): Play {
  const { next_to_serve: due, odd_games } = play.order;
  const turns = play.sides[0].length > 1 && {
    next_to_serve: put(due, play.opener, other(at(due, play.opener))),
    odd_games: !odd_games,
  };
  return { ...play, opener: other(play.opener), order: { ...play.order, ...turns } };
}

/** The match at a written score, with the serve where it was. The service checks the score. */
function atScore(before: Play, { score, points = ["0", "0"] }: Correction): Play | null {
  let play: Play = { ...before, won: [0, 0], ...(score != null && { sets: [], games: [0, 0] }) };
  for (const [, ...written] of (score ?? "").matchAll(/(\d+)\D+?(\d+)(?:\s*\((\d+)\))?/g)) {
    const [one = 0, two = 0, lost = Number.NaN] = written.map(Number);
    const [figures, level, leader] = [[one, two] as Pair, Math.min(one, two), one > two ? 1 : 2];
    const { set, tiebreakAt, isOnlyTiebreak } = rulesOf(play);
    const { tiebreak, game } = rulesOf({
      ...play,
      games: isOnlyTiebreak ? [0, 0] : [level, level],
    });
    const ended = (games: Pair, points: Pair | null) => ({
      sets: [...play.sets, { games, tiebreak: points }],
    });
    const decider = put([lost, lost], leader, Math.max(game.target, lost + game.margin));
    const wasWon = (race: Race) => isWon(race, [Math.max(one, two) - 1, level]);
    const isPastItsEnd = isOnlyTiebreak
      ? wasWon(game)
      : wasWon(set) || (level >= tiebreakAt && one + two > 2 * tiebreakAt + 1);
    if (isPastItsEnd || sum(play.games) || sum(play.won)) return null;
    if (isOnlyTiebreak)
      play = {
        ...play,
        ...(isWon(game, figures) ? ended(put([0, 0], leader, 1), figures) : { won: figures }),
      };
    else if (tiebreak && Math.abs(one - two) === 1)
      play = { ...play, ...ended(figures, lost >= 0 ? decider : null) };
    else play = { ...play, ...(isWon(set, figures) ? ended(figures, null) : { games: figures }) };
  }
  const { tiebreak, game, setsToWin } = rulesOf(play);
  const [given, led] = [
    pointsOf(points, tiebreak),
    play.sets.filter(({ games }) => games[0] > games[1]),
  ];
  const isDecided = Math.max(led.length, play.sets.length - led.length) >= setsToWin;
  if (isDecided || !given.every((count) => count >= 0) || isWon(game, given)) return null;
  return {
    ...play,
    tiebreak,
    won: sum(given) ? given : play.won,
    last_winner: null,
    second_serve: false,
  };
}

function corrected(before: Play, correction: Correction): Play | null {
  const { server = null, player } = correction;
  let play = atScore(before, correction);
  if (!play) return null;
  const [side, turn] = [server ?? before.server, turnOf(play)];
  const opener = turn % 2 ? other(side) : side;
  const isSameGame =
    play.sets.length === before.sets.length && String(play.games) === String(before.games);
  const goesOn = isSameGame && sum(play.won) && (!(server || player) || opener === before.opener);
  const isDue = (now: Play) =>
    now.opener === opener &&
    (!player || partnerAt(turn, at(now.order.next_to_serve, side)) === player);
  while ((server || player) && play.sides[0].length > 1 && !isDue(play))
    play = withNextOpener(play);
  const tiebreak_opener = goesOn ? before.order.tiebreak_opener : null;
  return { ...play, opener, order: { ...play.order, tiebreak_opener } };
}

function decide(play: Play, command: Command): Play | null {
  const { server, order, status } = play;
  const inPlay = status !== "suspended";
  switch (command.type) {
    case "point": {
      const impossible = command.winner === server ? "double_fault" : "ace";
      return inPlay && command.how !== impossible ? afterPoint(play, command.winner) : null;
    }
    case "fault":
      if (!inPlay) return null;
      return play.second_serve
        ? afterPoint(play, other(server))
        : { ...play, second_serve: true, status: "in_progress" };
    case "server":
      return command.player === 2 && play.sides[0].length === 1 ? null : withServer(play, command);
    case "receivers": {
      const deuce_court = put(order.deuce_court, command.side, command.deuce_court);
      return play.sides[0].length === 1 ? null : { ...play, order: { ...order, deuce_court } };
    }
    case "penalty":
      return inPlay || command.penalty === "warning" ? afterPenalty(play, command) : null;
    case "retire":
    case "default":
    case "walkover": {
      const hasBegun = play.sets.length || sum(play.games) || sum(play.won) || play.second_serve;
      if (command.type === "walkover" && hasBegun) return null;
      return { ...play, status: FORFEITS[command.type], winner: other(command.side) };
    }
    case "correct":
      return corrected(play, command);
    case "abandon":
      return { ...play, status: "abandoned" };
    case "suspend":
      return inPlay ? { ...play, status: "suspended" } : null;
    case "resume":
      return inPlay ? null : { ...play, status: "resumed" };
    default:
      return null;
  }
}

function afterPoint(before: Play, side: number): Play {
  const rules = rulesOf(before);
  const [won, openedBy] = [
    plusOne(before.won, side),
    before.order.tiebreak_opener ?? before.opener,
  ];
  const play: Play = {
    ...before,
    won,
    last_winner: side,
    second_serve: false,
    status: "in_progress",
  };
  if (!isWon(rules.game, won)) {
    return { ...play, order: { ...play.order, tiebreak_opener: play.tiebreak ? openedBy : null } };
  }
  const games = plusOne(play.games, side);
  const order = { ...play.order, tiebreak_opener: null };
  const next = withNextOpener({ ...play, games, won: [0, 0], opener: openedBy, order });
  if (!play.tiebreak && !isWon(rules.set, games))
    return { ...next, tiebreak: rulesOf(next).tiebreak };
  const sets = [...play.sets, { games, tiebreak: play.tiebreak ? won : null }];
  if (
    sets.filter((set) => at(set.games, side) > at(set.games, other(side))).length ===
    rules.setsToWin
  ) {
    return { ...next, sets, tiebreak: false, winner: side, status: "completed" };
  }
  const newSet: Play = { ...next, sets, games: [0, 0] };
  return { ...newSet, tiebreak: rulesOf(newSet).tiebreak };
}

function afterPenalty(before: Play, { side, penalty }: Schemas["Penalize"]): Play {
  const kind = PENALTIES[penalty];
  let play = {
    ...before,
    penalties: { ...before.penalties, [kind]: plusOne(before.penalties[kind], side) },
  };
  if (penalty !== "warning") play = afterPoint(play, other(side));
  while (penalty === "game" && sum(play.won)) play = afterPoint(play, other(side));
  return play;
}

function withServer(play: Play, { side, player }: Schemas["SetServer"]): Play {
  const [turn, changes] = [turnOf(play), side !== play.server];
  const isUneven = play.order.tiebreak_opener ? turn % 2 : play.order.odd_games;
  let due = play.order.next_to_serve;
  if (changes && isUneven && play.sides[0].length > 1) due = [other(due[0]), other(due[1])];
  if (player) due = put(due, side, partnerAt(turn, player));
  const served = changes && { opener: other(play.opener), second_serve: false };
  return { ...play, ...served, order: { ...play.order, next_to_serve: due } };
}

function shown(play: Play): State {
  const { won, opener, ...state } = play;
  const [{ game }, turn, inPlay] = [rulesOf(play), turnOf(play), !isOver(play)];
  const [server, isDoubles] = [turn % 2 ? other(opener) : opener, play.sides[0].length > 1];
  const isDeciding = !play.tiebreak && game.margin === 1 && won.every((count) => count === 3);
  const court = isDeciding ? "choice" : sum(won) % 2 ? "ad" : "deuce";
  const inDeuceCourt = at(play.order.deuce_court, other(server));
  const receiver = { deuce: inDeuceCourt, ad: other(inDeuceCourt), choice: null }[court];
  const pastDeuce = Math.max(Math.min(...won) - 3, 0);
  const named = (count: number) =>
    play.tiebreak ? String(count) : (NAMES[count - pastDeuce] ?? "");
  return {
    ...state,
    score: scoreOf(play),
    points: [named(won[0]), named(won[1])],
    server,
    serving_player: isDoubles ? partnerAt(turn, at(play.order.next_to_serve, server)) : 1,
    receiving_player: isDoubles ? receiver : 1,
    court,
    second_serve: inPlay && play.second_serve,
    change_ends: inPlay && !play.second_serve && isChangeOfEnds(play, game),
    at_stake: inPlay ? [1, 2].flatMap((side) => stakesOf(play, side, server)) : [],
  };
}

function isChangeOfEnds({ won, tiebreak, games, sets }: Play, { target, margin }: Race): boolean {
  if (!sum(won)) return sum(sum(games) ? games : (sets[sets.length - 1]?.games ?? games)) % 2 === 1;
  return tiebreak && (target === 5 && margin === 1 ? sum(won) === 4 : sum(won) % 6 === 0);
}

function stakesOf(play: Play, side: number, server: number): State["at_stake"] {
  const next = afterPoint(play, side);
  const applies = {
    game: true,
    break: side !== server && !play.tiebreak,
    set: next.sets.length > play.sets.length && play.format !== "GAME",
    match: next.winner !== null,
  };
  const kinds = sum(next.won) ? [] : (Object.keys(applies) as (keyof typeof applies)[]);
  return kinds.filter((kind) => applies[kind]).map((kind) => ({ side, kind }));
}

function scoreOf(play: Play): string {
  const isRunning =
    play.status !== "completed" && (sum(play.games) || sum(play.won) || !play.sets.length);
  const running = { games: play.games, tiebreak: rulesOf(play).isOnlyTiebreak ? play.won : null };
  const written = ({ games, tiebreak }: Schemas["SetView"]) => {
    if (!tiebreak) return games.join("-");
    return sum(games) <= 1
      ? `[${tiebreak.join("-")}]`
      : `${games.join("-")}(${Math.min(...tiebreak)})`;
  };
  return [...play.sets, ...(isRunning ? [running] : [])].map(written).join(" ");
}
