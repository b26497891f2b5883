import type { TFunction } from "i18next";
import { type Box, type Command, type Game, nameAt, type Schemas } from "../api/types";
import { formatList, formatMoney, formatNumber } from "../app/formats";
import { withSymbols } from "../poker/cards";
import { describeCommand } from "../tennis/wording";

/** The API leaves an event's `data` untyped. These are the fields that are put into words. */
type Data = {
  to: number;
  old: string;
  new: Schemas["Player"];
  score: string;
  winner: number;
  side: number;
  seat: number;
  player?: number;
  deuce_court: number;
  how?: string;
  penalty: Schemas["Penalize"]["penalty"];
  hands: string[];
  seats: { player: Schemas["Player"]; bet: number }[];
  payouts?: number[];
  dice: number[];
  keep?: number[];
  box: Box;
  points: number;
  bonus: number;
};

export function describeEvent(event: Schemas["StoredEvent"], game: Game, t: TFunction): string {
  const { type } = event;
  const data = event.data as Data;
  if (type === "Unreadable") return t("history.unreadable");
  if (event.version === 1) return t("history.opened");
  if (type === "Undone") return t("history.undone", { to: data.to });
  if (type === "Voided") return t("history.voided");
  if (type === "Confirmed") return t("history.agreement.confirmed");
  if (type === "Disputed")
    return [t("history.agreement.disputed"), event.data.reason].filter(Boolean).join(": ");
  if (type === "NameErased") return t("history.erased");
  if (type === "Renamed") return t("history.renamed", { old: data.old, name: data.new.name });
  if (game.kind === "tennis") return inMatch(type, data, game.state, t);
  if (game.kind === "yahtzee")
    return inYahtzee(type, data, nameAt(game.state.players, data.seat), t);
  if (type === "TableAmended" || type === "NightAmended") return t("tennis.amended");
  if (game.kind === "ledger") return inNight(event, game.state.currency, t);
  if (game.kind !== "dice" && game.kind !== "poker") return inItsOwnWords(event);
  switch (type) {
    case "DiceRolled":
      return t("dice.event.shaken", { dice: data.dice.join(" ") });
    case "HandsCompared": {
      const [one, two] = data.hands.map(withSymbols);
      return t("poker.event.compared", { one, two });
    }
    case "CardsShown":
      return inShowdown(data, t);
    case "TableClosed":
      return t("poker.closed");
    default:
      return type;
  }
}

function inNight({ type, data }: Schemas["StoredEvent"], currency: string, t: TFunction): string {
  const [amount, bought, cashed] = [data.amount, data.bought_in, data.cashed_out].map((it) =>
    it ? formatMoney(String(it), currency) : "–",
  );
  const name = ((data.player ?? data.person) as Schemas["Player"] | undefined)?.name;
  return t(`history.night.${data.shared ? "shared" : type}`, {
    defaultValue: type,
    name,
    amount,
    bought,
    cashed,
  });
}

/** `CoinFell` with `{"heads": true}` reads "Coin fell · heads: true". */
function inItsOwnWords({ type, data }: Schemas["StoredEvent"]): string {
  const name = type.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const fields = Object.entries(data).map(
    ([field, value]) =>
      `${field.replaceAll("_", " ")}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return [name, ...fields].join(" · ");
}

/** What a seat gets back because nobody matched it was never in the pot. */
function inShowdown({ seats, payouts }: Data, t: TFunction): string {
  const names = seats.map(({ player }) => player.name);
  if (!payouts) return t("poker.event.shown", { names: formatList(names) });
  const matched = seats.map(({ bet }) => bet).sort((a, b) => b - a)[1] ?? 0;
  const won = seats.map(({ bet }, at) => (payouts[at] ?? 0) - Math.max(bet - matched, 0));
  const [winners, pot] = [
    names.filter((_, at) => won[at]),
    won.reduce((sum, chips) => sum + chips),
  ];
  if (!pot) return t("poker.event.shown", { names: formatList(names) });
  return t("poker.event.won", {
    count: winners.length,
    names: formatList(winners),
    pot: formatNumber(pot),
  });
}

function inMatch(type: string, data: Data, state: Schemas["MatchView"], t: TFunction): string {
  const { side, winner, player, penalty, deuce_court } = data;
  if (type === "ResultRecorded") return t("tennis.resultRecorded", { score: data.score });
  if (type === "MatchAmended") return t("tennis.amended");
  if (type === "ScoreCorrected")
    return t("tennis.scoreCorrected", {
      score: `${data.score}, ${[data.points].flat().join("-")}`,
    });
  const forfeits = { retired: "retire", walkover: "walkover", defaulted: "default" } as const;
  const causes: Record<string, Command | undefined> = {
    PointWon: { type: "point", winner, how: data.how as Schemas["ScorePoint"]["how"] },
    FirstServeMissed: { type: "fault" },
    ServerSet: { type: "server", side, player },
    ReceiversSet: { type: "receivers", side, deuce_court },
    PenaltyGiven: { type: "penalty", side, penalty },
    MatchForfeited: { type: forfeits[data.how as keyof typeof forfeits], side },
    MatchAbandoned: { type: "abandon" },
    PlaySuspended: { type: "suspend" },
    PlayResumed: { type: "resume" },
  };
  const cause = causes[type];
  return cause ? describeCommand(cause, state, t) : type;
}

function inYahtzee(type: string, data: Data, name: string, t: TFunction): string {
  switch (type) {
    case "RealDiceRolled":
    case "FairDiceRolled": {
      const [dice, kept] = [data.dice.join(" "), data.keep?.join(" ")];
      return kept
        ? t("dice.event.rerolled", { name, kept, dice })
        : t("dice.event.rolled", { name, dice });
    }
    case "BoxScored":
    case "ComputerScored": {
      const points = data.bonus ? `${data.points} + ${data.bonus}` : data.points;
      return t("dice.event.scored", { name, points, box: t(`dice.box.${data.box}`) });
    }
    case "GameGivenUp":
      return t("dice.givenUp");
    case "SeedRevealed":
      return t("dice.event.revealed");
    default:
      return type;
  }
}
