import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Link, Redirect, Router, useSearchParams } from "wouter";
import { useAccess } from "../api/reads";
import { Connection } from "../app/Connection";
import { useSharedValue } from "../app/sharedValues";
import { WithAccess } from "../app/WithAccess";
import { MemberLinks } from "../members/MemberLink";
import { WaitingIn } from "../members/WaitingResults";
import { NavLink } from "../ui/NavLink";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Bracket } from "./Bracket";
import { Conflicts } from "./Conflicts";
import { type Competition, pathOf, saved, useCompetition, waits } from "./data";
import { Fixtures } from "./FixtureList";
import { FixturePage } from "./FixturePage";
import { Groups } from "./Groups";
import { Organise } from "./Organise";
import { ShareCompetition } from "./ShareCompetition";

/** The tab from which a fixture was opened, to which its result leads back. */
let cameFrom = "";

type Props = { id: string; tab?: string; fixture?: string };

export function CompetitionPage({ id, tab = "", fixture }: Props) {
  const { t } = useTranslation();
  const [query, access, [search]] = [useCompetition(id), useAccess().data, useSearchParams()];
  const [isHost, member] = [access?.allowed ?? false, access?.member];
  const [competition, home, news] = [query.data, pathOf(id), useSharedValue(saved)];

  useEffect(() => {
    if (fixture) return;
    cameFrom = tab;
    return () => saved.set("");
  }, [tab, fixture]);

  if (!competition)
    return (
      <Page title={t("season.competition")} narrow>
        <Waiting query={query} />
      </Page>
    );

  function content(now: Competition) {
    const back = search.has("mine") ? "/me" : cameFrom ? pathOf(id, cameFrom) : home;
    if (fixture)
      return (
        <FixturePage
          key={fixture}
          {...{ now, id: fixture, isHost, member, back }}
          say={(text) => saved.set(text)}
        />
      );
    if (tab === "fixtures") return <Fixtures now={now} />;
    if (tab === "share") return <ShareCompetition now={now} isHost={isHost} />;
    if (tab === "members")
      return (
        <WithAccess>
          <MemberLinks now={now} />
        </WithAccess>
      );
    if (tab === "organise")
      return (
        <WithAccess>
          <Organise now={now} />
        </WithAccess>
      );
    if (tab) return <Redirect to={home} replace />;
    return (
      <>
        <div className="with-button not-printed">
          <p className="muted aside">{isHost && !now.finished && t("competition.tapToEnter")}</p>
          <button type="button" onClick={() => print()}>
            {t("competition.print")}
          </button>
        </div>
        {isHost && now.fixtures.some(waits) && <WaitingIn competitions={[now]} />}
        <Overview now={now} />
      </>
    );
  }

  return (
    <Page title={competition.name} className="competition">
      <nav className="tabs" aria-label={t("season.competition")}>
        <NavLink href={home}>
          {t(competition.groups.length ? "competition.tables" : "competition.draw")}
        </NavLink>
        <NavLink href={pathOf(id, "fixtures")}>{t("competition.fixtures")}</NavLink>
        <NavLink href={pathOf(id, "share")}>{t("game.share")}</NavLink>
        {isHost && <NavLink href={pathOf(id, "organise")}>{t("competition.organise")}</NavLink>}
        {isHost && <NavLink href={pathOf(id, "members")}>{t("members.title")}</NavLink>}
      </nav>
      <p className="taken-back" role="status">
        {news}
      </p>
      {competition.voided && <p className="notice">{t("competition.isVoid")}</p>}
      {competition.warnings?.map((warning) => (
        <p key={warning} className="notice" lang="en">
          {warning}
        </p>
      ))}
      <Conflicts now={competition} isHost={isHost} />
      {content(competition)}
    </Page>
  );
}

function Overview({ now, group }: { now: Competition; group?: string | null }) {
  const { t } = useTranslation();
  return (
    <>
      {now.winner && !group && (
        <p className="champion board">{t("competition.wonBy", { name: now.winner })}</p>
      )}
      <Groups now={now} only={group} />
      {!group && <Bracket now={now} />}
    </>
  );
}

/** The tables and the draw alone, for an iframe. Its links open the service in another tab. */
export function Embedded({ id }: { id: string }) {
  const [query, [search]] = [useCompetition(id), useSearchParams()];
  const leave = () => [
    location.pathname,
    (to: string) => void open(to + location.hash, "_blank", "noopener"),
  ];
  return (
    <main className="embedded">
      <Connection />
      {query.data ? (
        <Router hook={leave as never}>
          <Page title={query.data.name} className="competition">
            <Overview now={query.data} group={search.get("group")} />
            <Link href={pathOf(id)} className="muted">
              scorelog
            </Link>
          </Page>
        </Router>
      ) : (
        <Waiting query={query} />
      )}
    </main>
  );
}
