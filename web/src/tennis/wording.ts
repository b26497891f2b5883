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

export function withShortNames(state: State): State {
  const sides = state.sides.map((side) => side.map((one) => ({ ...one, name: cut(one.name, 14) })));
  const players = state.sides.map((side) =>
    side.map(({ name }) => cut(name, 20 / side.length)).join(" / "),
  );
  return { ...state, sides, players } as State;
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

/** `30-15` as a pair. Whatever else was typed is left for the service to refuse. */
export function pointsIn(typed: string): [string, string] {
  const [one = "0", ...rest] = typed.toUpperCase().match(/\w+/g) ?? ["0", "0"];
  return [one, rest.join("-") || "?"];
}
