import type { ComponentType } from "react";
import { useTranslation } from "react-i18next";
import { Link, Route, Switch } from "wouter";
import { ShakerPage } from "../dice/Shaker";
import { GamePage } from "../game/GamePage";
import { Home } from "../home/Home";
import { PlayerPage } from "../players/PlayerPage";
import { Players } from "../players/Players";
import { Competition } from "../season/Competition";
import { NewResult } from "../season/NewResult";
import { Season } from "../season/Season";
import { NewMatch } from "../tennis/NewMatch";
import { NewSimulation } from "../tennis/NewSimulation";
import { Overlay } from "../tennis/Overlay";
import { Page } from "../ui/Page";
import { NewYahtzee } from "../yahtzee/NewYahtzee";
import { Frame } from "./Frame";
import {
  CompetitionPage,
  Embedded,
  EquityPage,
  MemberPage,
  NewComparison,
  NewCompetition,
  NewGame,
  NewImport,
  NewNight,
  NewTable,
} from "./lazily";
import { WithAccess } from "./WithAccess";

const OPENINGS = {
  tennis: NewMatch,
  simulation: NewSimulation,
  poker: NewTable,
  ledger: NewNight,
  comparison: NewComparison,
  yahtzee: NewYahtzee,
  result: NewResult,
  import: NewImport,
  competition: NewCompetition,
} satisfies Record<string, ComponentType>;

/** The router decodes only a part of an address, and a name may hold any character. */
const lastStep = () =>
  new URLSearchParams(
    `name=${location.pathname.replace(/^\/\w+\//, "").replace(/[+&]/g, encodeURIComponent)}`,
  ).get("name") ?? "";

export function App() {
  const { t } = useTranslation();
  return (
    <Switch>
      <Route path="/games/:id/overlay">{({ id }) => <Overlay id={id} />}</Route>
      <Route path="/competitions/:id/embed">{({ id }) => <Embedded id={id} />}</Route>
      <Route>
        <Frame>
          <Switch>
            <Route path="/" component={Home} />
            <Route path="/dice" component={ShakerPage} />
            <Route path="/equity">{() => <EquityPage />}</Route>
            <Route path="/me">{() => <MemberPage />}</Route>
            <Route path="/players" component={Players} />
            <Route path="/players/*">
              {() => <PlayerPage key={lastStep()} name={lastStep()} />}
            </Route>
            <Route path="/season" component={Season} />
            <Route path="/season/*">
              {() => <Competition key={lastStep()} name={lastStep()} />}
            </Route>
            <Route<{ id: string }> path="/competitions/:id/:tab?/:fixture?">
              {(place) => <CompetitionPage key={place.id} {...place} />}
            </Route>
            {Object.entries(OPENINGS).map(([name, Form]) => (
              <Route key={name} path={`/new/${name}`}>
                <Page title={t(`start.${name as keyof typeof OPENINGS}`)} narrow>
                  <WithAccess>
                    <Form />
                  </WithAccess>
                </Page>
              </Route>
            ))}
            <Route path="/new/game/:kind">{({ kind }) => <NewGame key={kind} kind={kind} />}</Route>
            <Route path="/games/:id/:tab?">
              {({ id, tab }) => <GamePage key={id} id={id} tab={tab} />}
            </Route>
            <Route>
              <Page title={t("notFound")} narrow>
                <Link href="/">{t("allGames")}</Link>
              </Page>
            </Route>
          </Switch>
        </Frame>
      </Route>
    </Switch>
  );
}
