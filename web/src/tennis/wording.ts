import type { TFunction } from "i18next";
import { type Command, nameAt, type Schemas } from "../api/types";

type State = Schemas["MatchView"];

export const SIDES = [1, 2] as const;
export const otherSide = (side: number) => 3 - side;

const STAKES = ["match", "set", "break", "game"] as const;

export function partnerName(state: State, side: number, partner?: number | null): string {
  const player = partner ? state.sides[side - 1]?.[partner - 1] : undefined;
  return player?.name ?? nameAt(state.players, side);
}

function cut(name: string, most: number): string {
  const letters = [...name];
  return letters.length > most
    ? `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : name;
}

const reversed = (text: string) => [...text].reverse().join("");

/** The ways to shorten a name, from the most natural on. */
const SHORTENINGS: ((name: string, most: number) => string)[] = [
  cut,
  (name, most) => cut(name.replace(/^.*\s/, ""), most),
  (name, most) => cut(name.replace(/(\S)\S*\s+/gu, "$1. "), most),
  (name, most) => reversed(cut(reversed(name), most)),
];

/** Each side's names, shortened in the first way that leaves no two of them alike. */
function shortNames({ sides }: State, most: number): string[][] {
  const whole = sides.map((side) => side.map(({ name }) => name));
  const shortened = SHORTENINGS.map((shorten) =>
    whole.map((side) => side.map((name) => ([...name].length > most ? shorten(name, most) : name))),
  );
  const count = (names: string[][]) => new Set(names.flat()).size;
  return shortened.find((names) => count(names) === count(whole)) ?? whole;
}

export const shortSides = (state: State, most: number) =>
  shortNames(state, most).map((side) => side.join(" / "));

export function withShortNames(state: State): State {
  const sides = shortNames(state, 14).map((side) => side.map((name) => ({ name })));
  return { ...state, sides, players: shortSides(state, 20 / state.sides[0].length) } as State;
}

/** The umpire's call in the page's language. In English it is the service's `call`. */
export function callOf(state: State, t: TFunction): string {
  const { status, winner } = state;
  if (winner !== null) {
    const [name, loser] = [nameAt(state.players, winner), nameAt(state.players, otherSide(winner))];
    if (status === "walkover" || status === "retired" || status === "defaulted") {
      return t(`tennis.call.${status}`, { name, loser });
    }
    return t(state.format === "GAME" ? "tennis.call.game" : "tennis.call.match", { name });
  }
  if (status === "abandoned" || status === "suspended") return t(`tennis.call.${status}`);
  if (state.second_serve) return t("tennis.call.secondServe");
  if (state.points.every((points) => points === "0")) return betweenGames(state, t);
  return state.tiebreak ? inTiebreak(state, t) : inGame(state, t);
}

function betweenGames(state: State, t: TFunction): string {
  if (!state.last_winner) return t("tennis.call.start");
  const name = nameAt(state.players, state.last_winner);
  const ordinal = t("tennis.call.ordinals").split(" ")[state.sets.length - 1];
  const won = state.games.some(Boolean)
    ? t("tennis.call.game", { name })
    : t("tennis.call.set", { name, ordinal });
  return state.tiebreak ? `${won}. ${t("tennis.tiebreak")}` : won;
}

function inGame(state: State, t: TFunction): string {
  if (state.court === "choice") return t("tennis.call.deciding");
  const ahead = state.points.indexOf("AD");
  if (ahead >= 0) return t("tennis.call.advantage", { name: state.players[ahead] });
  const [server, receiver] = [state.server, otherSide(state.server)].map((side) =>
    t(`tennis.call.points.${state.points[side - 1] as "0" | "15" | "30" | "40"}`),
  );
  if (server !== receiver) return `${server}-${receiver}`;
  return state.points[0] === "40"
    ? t("tennis.call.deuce")
    : t("tennis.call.all", { points: server });
}

function inTiebreak(state: State, t: TFunction): string {
  const [one, two] = [Number(state.points[0]), Number(state.points[1])];
  if (one === two) return t("tennis.call.all", { points: one });
  return `${Math.max(one, two)}-${Math.min(one, two)} ${state.players[one > two ? 0 : 1]}`;
}

/** The most that each side can win with the next point. */
export function stakesOf(state: State, t: TFunction): string[] {
  return SIDES.flatMap((side) => {
    const kind = STAKES.find((k) => state.at_stake.some((s) => s.side === side && s.kind === k));
    return kind ? t(`tennis.stake.${kind}`, { name: nameAt(state.players, side) }) : [];
  });
}

export function describeCommand(command: Command, state: State, t: TFunction): string {
  const name = "side" in command ? nameAt(state.players, command.side) : "";
  switch (command.type) {
    case "point": {
      const point = t("tennis.did.point", { name: nameAt(state.players, command.winner) });
      return command.how ? `${point} (${t(`tennis.how.${command.how}`)})` : point;
    }
    case "server":
      return t("tennis.did.server", { name: partnerName(state, command.side, command.player) });
    case "receivers":
      return t("tennis.did.receivers", {
        name: partnerName(state, command.side, command.deuce_court),
      });
    case "penalty":
      return t(`tennis.did.penalty.${command.penalty}`, { name });
    case "fault":
    case "retire":
    case "walkover":
    case "default":
    case "abandon":
    case "suspend":
    case "resume":
      return t(`tennis.did.${command.type}`, { name });
    default:
      return t("undo");
  }
}

export function describeEventOf(event: Schemas["StoredEvent"], state: State, t: TFunction): string {
  const { type, data } = event;
  if (type === "ResultRecorded")
    return data.ending === "walkover"
      ? t("tennis.did.walkover", { name: nameAt(state.players, otherSide(Number(data.winner))) })
      : t("tennis.resultRecorded", { score: data.score });
  if (type === "MatchAmended") return t("history.amended");
  if (type === "ScoreCorrected")
    return t("tennis.scoreCorrected", {
      score: `${data.score}, ${[data.points].flat().join("-")}`,
    });
  const cause = CAUSES[type === "MatchForfeited" ? String(data.how) : type];
  return cause ? describeCommand({ ...data, type: cause } as Command, state, t) : type;
}

/** The command behind each event, and behind each way to forfeit. */
const CAUSES: Record<string, Command["type"]> = {
  PointWon: "point",
  FirstServeMissed: "fault",
  ServerSet: "server",
  ReceiversSet: "receivers",
  PenaltyGiven: "penalty",
  MatchAbandoned: "abandon",
  PlaySuspended: "suspend",
  PlayResumed: "resume",
  retired: "retire",
  walkover: "walkover",
  defaulted: "default",
};

/** Points as people call them, in the page's three languages. */
const CALLED: [RegExp, string][] = [
  [/^(DEUCE|EINSTAND|IGUALES)$/, "40-40"],
  [/^(\w+)\W+(ALL|BEIDE|IGUALES)$/, "$1-$1"],
  [/\b(A|ADV|ADVANTAGE|V|VORTEIL|VENTAJA)\b/, "AD"],
  [/\b(LOVE|NULL|NADA)\b/g, "0"],
];

/** `30-15`, `40-A` or `deuce` as a pair. Whatever else was typed is left for the service to refuse. */
export function pointsIn(typed: string): [string, string] {
  const plain = CALLED.reduce(
    (text, [from, to]) => text.replace(from, to),
    typed.trim().toUpperCase(),
  );
  const [one = "0", ...rest] = plain.match(/\w+/g) ?? ["0", "0"];
  return [one, rest.join("-") || "?"];
}
