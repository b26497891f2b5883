import { useTranslation } from "react-i18next";
import { Redirect } from "wouter";
import { isRefusal } from "../api/client";
import { useLive } from "../api/live";
import { useAccess, useGame } from "../api/reads";
import { type Game, isBuiltIn } from "../api/types";
import { formatMoment } from "../app/formats";
import { NightGame, PartOf, PluginGame, Share } from "../app/lazily";
import { WithAccess } from "../app/WithAccess";
import { ShakerGame } from "../dice/Shaker";
import { PokerTable } from "../poker/PokerTable";
import { confirmedHistories } from "../tennis/confirmedHistory";
import { Pad } from "../tennis/Pad";
import { Spectator } from "../tennis/Spectator";
import { NavLink } from "../ui/NavLink";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { YahtzeeGame } from "../yahtzee/YahtzeeGame";
import { Corrections, TakeBack } from "./Corrections";
import { History } from "./History";
import { titleOf } from "./titles";
import "./game.css";

export function GamePage({ id, tab }: { id: string; tab?: string }) {
  const { t } = useTranslation();
  const query = useGame(id);
  const hasFailed = query.failureCount + query.errorUpdateCount > 0 && !isRefusal(query.error);
  const game =
    query.data ?? (hasFailed && tab === "score" ? confirmedHistories.of(id)?.match : undefined);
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
  const access = useAccess(game.id).data;
  const mayScore = (access?.allowed ?? false) && !game.voided;
  // A member's result is answered or taken back on its fixture.
  const mayCorrect =
    access?.allowed && !access.seat && game.version > 0 && !(access.member && game.finished);
  const home = `/games/${game.id}`;
  const isMatch = game.kind === "tennis";

  function content() {
    if (tab === "history") return <History game={game} />;
    if (tab === "share")
      return <Share game={game} mayScore={mayScore && !access?.seat && !access?.member} />;
    if (tab === "correct" && !access?.seat) {
      return (
        <WithAccess game={game.id}>
          <Corrections game={game} onlyScores={access?.only_scores} />
        </WithAccess>
      );
    }
    if (tab === "score" && game.kind === "tennis") {
      return (
        <WithAccess game={game.id} presumed={Boolean(confirmedHistories.of(game.id))}>
          <Pad match={game} />
        </WithAccess>
      );
    }
    return tab ? <Redirect to={home} replace /> : <Play game={game} mayScore={mayScore} />;
  }

  return (
    <Page title={titleOf(game, t)} className={tab === "score" ? "umpiring narrow" : "game"}>
      <nav className="tabs" aria-label={t("nav.game")}>
        {isMatch && (mayScore || tab === "score") && (
          <NavLink href={`${home}/score`}>{t("game.umpire")}</NavLink>
        )}
        <NavLink href={home}>
          {t(isMatch ? "game.watch" : isBuiltIn(game.kind) ? "game.table" : "game.play")}
        </NavLink>
        <NavLink href={`${home}/history`}>{t("game.history")}</NavLink>
        <NavLink href={`${home}/share`}>{t("game.share")}</NavLink>
        {mayCorrect && <NavLink href={`${home}/correct`}>{t("correct.title")}</NavLink>}
      </nav>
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
      {game.voided && mayCorrect && !access.only_scores && !tab && <TakeBack game={game} />}
      {content()}
    </Page>
  );
}

function Play({ game, mayScore }: { game: Game; mayScore: boolean }) {
  switch (game.kind) {
    case "tennis":
      return <Spectator match={game} />;
    case "poker":
      return <PokerTable table={game} mayScore={mayScore} />;
    case "ledger":
      return <NightGame night={game} mayScore={mayScore} />;
    case "yahtzee":
      return <YahtzeeGame game={game} mayScore={mayScore} />;
    case "dice":
      return <ShakerGame game={game} mayScore={mayScore} />;
    default:
      return <PluginGame game={game} mayScore={mayScore} />;
  }
}
