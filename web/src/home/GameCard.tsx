import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Game } from "../api/types";
import { dayOf, kindOf, titleOf } from "../kinds";
import { KindIcon } from "./KindIcon";

const MOST_LINES = 4;

export function GameCard({ game }: { game: Game }) {
  const [{ t }, kind] = [useTranslation(), kindOf(game)];
  const [lines, caption] = [kind.lines(game, t), kind.caption?.(game, t) ?? titleOf(game, t)];
  const status = game.voided ? t("home.void") : kind.status?.(game, t);
  return (
    <li>
      <Link href={`/games/${game.id}`} className="game-card">
        <span className="caption">
          <KindIcon kind={game.kind} />
          <span className="name">{caption}</span>
          {status && <span className="mark">{status}</span>}
          {dayOf(game)}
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
