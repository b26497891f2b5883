import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf, Problem } from "../api/client";
import { nameAt, type Schemas, type Yahtzee } from "../api/types";
import { formatDecimal } from "../app/formats";
import { Waiting } from "../ui/Waiting";

const OPTIONS_SHOWN = 3;
const MISTAKES_SHOWN = 10;
const NOTICEABLE_COST = 0.05;

/** The service answers 503 while it works the strategy out, the first time it is needed. */
const untilSolved = {
  retry: (failures: number, error: Error) =>
    error instanceof Problem && error.status === 503 && failures < 90,
  retryDelay: 2_000,
  ...FOR_GOOD,
};

function describeMove(move: Schemas["Advice"]["best"], t: TFunction): string {
  if ("box" in move) return t("dice.move.score", { box: t(`dice.box.${move.box}`) });
  return move.keep.length
    ? t("dice.move.keep", { dice: move.keep.join(" ") })
    : t("dice.move.reroll");
}

export function Hint({ game: { id, version } }: { game: Yahtzee }) {
  const { t } = useTranslation();
  const [asked, setAsked] = useState(false);
  const advice = useQuery({
    queryKey: ["advice", id, version],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/advice", { params: { path: { id } } })),
    enabled: asked,
    ...untilSolved,
  });
  return (
    <details className="hint" onToggle={({ currentTarget }) => setAsked(currentTarget.open)}>
      <summary>{t("dice.hint")}</summary>
      {advice.data ? (
        <ol>
          {advice.data.options.slice(0, OPTIONS_SHOWN).map((option) => (
            <li key={describeMove(option, t)} className="row spread">
              <span>{describeMove(option, t)}</span>
              <span>{t("dice.toCome", { points: formatDecimal(option.expected) })}</span>
            </li>
          ))}
        </ol>
      ) : (
        asked && <Waiting query={advice} note={t("dice.solving")} />
      )}
    </details>
  );
}

export function Review({ game: { id, version, state } }: { game: Yahtzee }) {
  const { t } = useTranslation();
  const [asked, setAsked] = useState(false);
  const review = useQuery({
    queryKey: ["review", id, version],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/review", { params: { path: { id } } })),
    enabled: asked,
    placeholderData: keepPreviousData,
    ...untilSolved,
  });
  return (
    <details className="panel" onToggle={({ currentTarget }) => setAsked(currentTarget.open)}>
      <summary>{t("dice.review")}</summary>
      {review.data ? (
        <Costs review={review.data} players={state.players} />
      ) : (
        asked && <Waiting query={review} note={t("dice.solving")} />
      )}
    </details>
  );
}

function Costs({ review, players }: { review: Schemas["Review"]; players: string[] }) {
  const { t } = useTranslation();
  const seats = review.costs.map((cost, at) => ({ cost, seat: at + 1 }));
  const mistakes = review.decisions
    .filter(({ cost }) => cost >= NOTICEABLE_COST)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MISTAKES_SHOWN);
  return (
    <div className="stack">
      {seats.map(({ seat, cost }) => (
        <p key={seat}>
          {t("dice.gaveAway", { name: nameAt(players, seat), points: formatDecimal(cost) })}
        </p>
      ))}
      <ol className="mistakes">
        {mistakes.map(({ version, seat, round, dice, chosen, best, cost }) => (
          <li key={version}>
            <p className="row spread">
              <strong>
                {nameAt(players, seat)} · {t("dice.round", { round })} · {dice.join(" ")}
              </strong>
              <span className="loss">−{formatDecimal(cost)}</span>
            </p>
            <p className="muted">
              {t("dice.instead", { chosen: describeMove(chosen, t), best: describeMove(best, t) })}
            </p>
          </li>
        ))}
      </ol>
    </div>
  );
}
