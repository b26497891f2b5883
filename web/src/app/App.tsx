import type { ParseKeys } from "i18next";
import { useTranslation } from "react-i18next";
import { Link, Route, Switch } from "wouter";
import { GamePage } from "../game/GamePage";
import { Home } from "../home/Home";
import { kindsWith } from "../kinds";
import { Competition } from "../season/Competition";
import { Season } from "../season/Season";
import { Overlay } from "../tennis/Overlay";
import { Page } from "../ui/Page";
import { Frame } from "./Frame";
import {
  CompetitionPage,
  Embedded,
  MemberPage,
  NewCompetition,
  NewGame,
  NewImport,
  PlayerPage,
  Players,
} from "./lazily";
import { WithAccess } from "./WithAccess";

const screensOf = (part: "openings" | "pages") =>
  kindsWith(part).flatMap(([, screens]) => Object.entries(screens));

/** The router decodes only a part of an address, and a name may hold any character. */
const lastStep = () =>
  new URLSearchParams(
    `name=${location.pathname.replace(/^\/\w+\//, "").replace(/[+&]/g, encodeURIComponent)}`,
  ).get("name") ?? "";

export function App() {
  const { t } = useTranslation();
  const forms = Object.entries({ import: NewImport, competition: NewCompetition });
  return (
    <Switch>
      <Route path="/games/:id/overlay">{({ id }) => <Overlay id={id} />}</Route>
      <Route path="/competitions/:id/embed">{({ id }) => <Embedded id={id} />}</Route>
      <Route>
        <Frame>
          <Switch>
            <Route path="/" component={Home} />
            {screensOf("pages").map(([path, Screen]) => (
              <Route key={path} path={path}>
                <Screen />
              </Route>
            ))}
            <Route path="/me">{() => <MemberPage />}</Route>
            <Route path="/players">{() => <Players />}</Route>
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
            {[...screensOf("openings"), ...forms].map(([name, Form]) => (
              <Route key={name} path={`/new/${name}`}>
                <Page title={t(`start.${name}` as ParseKeys)} narrow>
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
