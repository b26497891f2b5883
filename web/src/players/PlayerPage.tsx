import { useTranslation } from "react-i18next";
import { Link, Redirect } from "wouter";
import { useAccess, usePlayers } from "../api/reads";
import type { Schemas } from "../api/types";
import { Membership, StillToPlay } from "../app/lazily";
import { GameList, useGames } from "../home/GameList";
import { LeftOut } from "../ui/LeftOut";
import { Page, Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Career, HeadToHead } from "./Career";
import { answeringTo, labelOf, playerPath } from "./names";
import { PlayerChanges } from "./PlayerChanges";
import { RatingChart } from "./RatingChart";
import { Registration } from "./Registration";

/** `name` is a registered player's id, or any name that has played. */
export function PlayerPage({ name }: { name: string }) {
  const { t } = useTranslation();
  const [players, mayChange] = [usePlayers(true), useAccess().data?.allowed];
  const games = useGames({ player: name });
  if (!players.data) return <Waiting query={players} />;
  const [player, namesake] = answeringTo(players.data, name);
  const label = (it: Schemas["RegisteredPlayer"]) => labelOf(players.data, it);
  // A rename or a merge may give the name to nobody, or to somebody else.
  if (mayChange && player && !namesake && name !== player.id)
    return <Redirect to={playerPath(player.id)} replace />;
  return (
    <Page title={player && !namesake ? label(player) : name}>
      {namesake && (
        <p className="row">
          {answeringTo(players.data, name).map((it) => (
            <Link key={it.id} href={playerPath(it.id)}>
              {label(it)}
            </Link>
          ))}
        </p>
      )}
      <LeftOut projection="head-to-head" under={name} />
      {games.data?.length === 0 && <p className="muted">{t("players.noGames")}</p>}
      <StillToPlay name={name} />
      <div className="columns">
        <div className="stack">
          <RatingChart name={name} />
          <Career name={name} />
        </div>
        <div className="stack">
          <HeadToHead name={name} />
          {mayChange && player && !namesake && <PlayerChanges player={player} />}
          {mayChange && !player && (
            <Panel title={t("players.new")}>
              <p className="muted">{t("players.unregistered")}</p>
              <Registration name={name} />
            </Panel>
          )}
          {mayChange && !namesake && <Membership player={player ?? { name }} />}
        </div>
      </div>
      <GameList title={t("nav.games")} list={games} />
    </Page>
  );
}
