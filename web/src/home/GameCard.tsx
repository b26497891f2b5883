import type { TFunction } from "i18next";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Game } from "../api/types";
import { formatMoment, formatNumber, formatSigned } from "../app/formats";
import { titleOf } from "../game/titles";
import { columnsOf, marksOf, statusOf } from "../tennis/columns";
import { KindIcon } from "./KindIcon";

const MOST_LINES = 4;

type Line = { name: string; score: string; now?: string; won?: boolean; marks?: string[] };

function linesOf({ kind, state, finished }: Game, t: TFunction): Line[] {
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
    case "dice":
      return [{ name: t("dice.rolls", { count: state.rolls }), score: state.dice.join("\u2002") }];
    default:
      return [{ name: state.summary, score: "" }];
  }
}

export function GameCard({ game }: { game: Game }) {
  const { t } = useTranslation();
  const lines = linesOf(game, t);
  const [caption, date] =
    game.kind === "tennis"
      ? [
          game.state.title ?? game.state.competition ?? t("kind.tennis"),
          game.state.date && `${game.state.date}T12:00`,
        ]
      : [titleOf(game, t), null];
  const status = game.voided ? t("home.void") : game.kind === "tennis" && statusOf(game.state, t);
  return (
    <li>
      <Link href={`/games/${game.id}`} className="game-card">
        <span className="caption">
          <KindIcon kind={game.kind} />
          <span className="name">{caption}</span>
          {status && <span className="mark">{status}</span>}
          {formatMoment(date ?? game.opened_at, { dateStyle: "medium" })}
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
        {lines.length > MOST_LINES && <span className="muted">+{lines.length - MOST_LINES}</span>}
        {game.stuck && <span className="refusal">{t("game.stuck")}</span>}
      </Link>
    </li>
  );
}
