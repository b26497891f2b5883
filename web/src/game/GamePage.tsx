import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Redirect } from "wouter";
import { isRefusal } from "../api/client";
import { linkRefused, ownSeats } from "../api/credentials";
import { useLive } from "../api/live";
import { useAccess, useGame } from "../api/reads";
import { scorerKeys } from "../api/secrets";
import type { Game } from "../api/types";
import { formatMoment } from "../app/formats";
import { loadScreens, PartOf, Share } from "../app/lazily";
import { useSharedValue } from "../app/sharedValues";
import { WithAccess } from "../app/WithAccess";
import { dayOf, kindOf, kindsWith, titleOf } from "../kinds";
import { NavLink } from "../ui/NavLink";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Corrections, TakeBack } from "./Corrections";
import { History } from "./History";
import "./game.css";

/** The game as a pad on this device last had it. */
const lastSeen = (id: string) =>
  kindsWith("pad")
    .map(([, pad]) => pad.lastSeen(id))
    .find(Boolean);

export function GamePage({ id, tab }: { id: string; tab?: string }) {
  const { t } = useTranslation();
  const query = useGame(id);
  const hasFailed = query.failureCount + query.errorUpdateCount > 0 && !isRefusal(query.error);
  const game = query.data ?? (hasFailed ? lastSeen(id) : undefined);
  if (game) return <LiveGame game={game} tab={tab} />;
  if (!query.error) return <Waiting query={query} />;
  return (
    <Page
      title={t(
        !isRefusal(query.error)
          ? "game.offline"
          : query.error.status === 404
            ? "notFound"
            : "access.private",
      )}
      narrow
    >
      <Waiting query={query} />
    </Page>
  );
}

function LiveGame({ game, tab }: { game: Game; tab?: string }) {
  const { t } = useTranslation();
  useLive(game.id);
  useEffect(loadScreens, []);
  const [access, { pad, Play, tab: playTab }] = [useAccess(game.id).data, kindOf(game)];
  const hasScoredHere = Boolean(lastSeen(game.id));
  const isAllowed = access?.allowed ?? hasScoredHere;
  const mayScore = isAllowed && !game.voided;
  const hadALink = Boolean(scorerKeys.of(game.id) ?? ownSeats.of(game.id));
  const isToldAbove = useSharedValue(linkRefused);
  // A member's result is answered or taken back on its fixture.
  const mayCorrect =
    isAllowed && !access?.seat && game.version > 0 && !(access?.member && game.finished);
  const home = `/games/${game.id}`;

  function content() {
    if (tab === "history") return <History game={game} />;
    if (tab === "share")
      return <Share game={game} mayScore={mayScore && !access?.seat && !access?.member} />;
    if (tab === "correct" && !access?.seat && !(access?.member && game.finished)) {
      return (
        <WithAccess game={game.id} presumed={hasScoredHere}>
          <Corrections game={game} onlyScores={access?.only_scores} />
        </WithAccess>
      );
    }
    if (tab === "score" && pad) {
      return (
        <WithAccess game={game.id} presumed={hasScoredHere}>
          <pad.Pad game={game} />
        </WithAccess>
      );
    }
    return tab ? <Redirect to={home} replace /> : <Play game={game} mayScore={mayScore} />;
  }

  return (
    <Page title={titleOf(game, t)} className={tab === "score" ? "umpiring narrow" : "game"}>
      <nav className="tabs" aria-label={t("nav.game")}>
        {pad && (mayScore || tab === "score") && (
          <NavLink href={`${home}/score`}>{t("game.umpire")}</NavLink>
        )}
        <NavLink href={home}>{t(playTab)}</NavLink>
        <NavLink href={`${home}/history`}>{t("game.history")}</NavLink>
        <NavLink href={`${home}/share`}>{t("game.share")}</NavLink>
        {mayCorrect && <NavLink href={`${home}/correct`}>{t("correct.title")}</NavLink>}
      </nav>
      {tab !== "score" && <p className="muted played-on">{dayOf(game)}</p>}
      {hadALink && access?.allowed === false && !isToldAbove && (
        <p className="notice">{t("access.onlyWatches")}</p>
      )}
      {game.id.startsWith("fx-") && (tab !== "score" || game.finished) && <PartOf game={game.id} />}
      {game.stuck && (
        <p className="refusal" role="alert">
          {t("game.stuck")} <span lang="en">{game.stuck}</span>
        </p>
      )}
      {game.agreement?.status && (
        <p className="notice">{t(`history.agreement.${game.agreement.status}`)}</p>
      )}
      {game.erased_at && tab !== "score" && (
        <p className="muted">
          {t("history.erasedOn", { day: formatMoment(game.erased_at, { dateStyle: "long" }) })}
        </p>
      )}
      {game.voided && <p className="notice">{t("history.isVoid")}</p>}
      {game.voided && mayCorrect && !access?.only_scores && !tab && <TakeBack game={game} />}
      {content()}
    </Page>
  );
}
