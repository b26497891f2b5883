import type { TFunction } from "i18next";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { type Game, isBuiltIn } from "../api/types";
import { formatDay, formatMoment, formatMoney, formatNumber, formatSigned } from "../app/formats";
import { playersOf, titleOf } from "../game/titles";
import { columnsOf, marksOf, statusOf } from "../tennis/columns";
import { KindIcon } from "./KindIcon";

const MOST_LINES = 4;

type Line = { name: string; score: string; now?: string; won?: boolean; marks?: string[] };

function linesOf(game: Game, t: TFunction): Line[] {
  const { kind, state, finished } = game;
  switch (kind) {
    case "tennis": {
      const columns = columnsOf(state);
      return state.players.map((name, at) => ({
        name,
        score: columns.map(({ figures }) => figures[at]).join("\u2002"),
        now: finished ? undefined : state.points[at],
        won: state.winner === at + 1,
        marks: marksOf(state, at + 1, t),
      }));
    }
    case "yahtzee":
      return state.players.map((name, at) => ({
        name,
        score: String(state.cards[at]?.total),
        won: state.winners.includes(at + 1),
      }));
    case "poker":
      return state.showdowns
        ? Object.entries(state.totals)
            .sort(([, a], [, b]) => b - a)
            .map(([name, chips]) => ({ name, score: formatSigned(chips) }))
        : state.wins.map((wins, at) => ({
            name: t("poker.hand", { number: at + 1 }),
            score: formatNumber(wins),
          }));
    case "ledger":
      return finished
        ? Object.entries(state.net)
            .sort(([, a], [, b]) => Number(b) - Number(a))
            .map(([name, net]) => ({ name, score: formatMoney(net, state.currency, true) }))
        : [
            {
              name: playersOf(game).join(", "),
              score: formatMoney(state.on_table, state.currency),
            },
          ];
    case "dice":
      return [{ name: t("dice.rolls", { count: state.rolls }), score: state.dice.join("\u2002") }];
    default:
      return [{ name: state.summary, score: "" }];
  }
}

export function GameCard({ game }: { game: Game }) {
  const { t } = useTranslation();
  const lines = linesOf(game, t);
  const caption =
    game.kind === "tennis"
      ? (game.state.title ?? game.state.competition ?? t("kind.tennis"))
      : titleOf(game, t);
  const date = isBuiltIn(game.kind) && "date" in game.state && game.state.date;
  const status = game.voided ? t("home.void") : game.kind === "tennis" && statusOf(game.state, t);
  return (
    <li>
      <Link href={`/games/${game.id}`} className="game-card">
        <span className="caption">
          <KindIcon kind={game.kind} />
          <span className="name">{caption}</span>
          {status && <span className="mark">{status}</span>}
          {date ? formatDay(date) : formatMoment(game.opened_at, { dateStyle: "medium" })}
        </span>
        {lines.slice(0, MOST_LINES).map(({ name, score, now, won, marks }, place) => (
          <span key={place} className={won ? "line won" : "line"}>
            <span className="name">{name}</span>
            {won && <span className="badge">{t("winner")}</span>}
            {marks?.map((mark) => (
              <span key={mark} className="mark">
                {mark}
              </span>
            ))}
            <span>{score}</span>
            {now && <span className="now">{now}</span>}
          </span>
        ))}
        {lines.length > MOST_LINES && (
          <span className="muted">{t("home.more", { count: lines.length - MOST_LINES })}</span>
        )}
        {game.stuck && <span className="refusal">{t("game.stuck")}</span>}
      </Link>
    </li>
  );
}
