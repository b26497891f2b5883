/** Competitions as other pages mention them. */

import { useTranslation } from "react-i18next";
import { Link, Redirect } from "wouter";
import { useReadsAll } from "../api/reads";
import { nameKey } from "../players/names";
import { Panel } from "../ui/Page";
import { type Competition, isToPlay, pathOf, useCompetitions } from "./data";
import { Chosen } from "./FixtureList";

export function CompetitionList() {
  const { t } = useTranslation();
  const all = useCompetitions({ brief: true }).data ?? [];
  const voided = useCompetitions({ brief: true, voided: true }).data ?? [];
  const list = (some: Competition[]) => (
    <ul className="competitions">
      {some.map(({ id, name, winner }) => (
        <li key={id}>
          <Link href={pathOf(id)} className="name">
            {name}{" "}
            {winner && <small className="muted">{t("competition.wonBy", { name: winner })}</small>}
          </Link>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {[false, true].map((finished) => {
        const some = all.filter((it) => it.finished === finished);
        const title = t(finished ? "home.finished" : "home.live");
        return (
          some.length > 0 && (
            <Panel key={title} title={title}>
              {list(some)}
            </Panel>
          )
        );
      })}
      {voided.length > 0 && (
        <details className="panel">
          <summary>{t("competition.voided")}</summary>
          {list(voided)}
        </details>
      )}
    </>
  );
}

export function StillToPlay({ name }: { name: string }) {
  const { t } = useTranslation();
  const found = useCompetitions({ player: name, finished: false }).data ?? [];
  return <Chosen title={t("competition.stillToPlay")} competitions={found} which={isToPlay} />;
}

/** The way from a fixture's game back to its competition. */
export function PartOf({ game }: { game: string }) {
  const { t } = useTranslation();
  const [found] = useCompetitions({ game, brief: true }, useReadsAll()).data ?? [];
  return (
    found && <Link href={pathOf(found.id)}>{t("competition.backTo", { name: found.name })}</Link>
  );
}

const useNamed = (name: string) =>
  useCompetitions({ brief: true }).data?.find((it) => nameKey(it.name) === nameKey(name));

/** Says that an import goes onto a competition's fixtures. */
export function OntoFixtures({ name }: { name: string }) {
  const { t } = useTranslation();
  const found = useNamed(name);
  return (
    found && (
      <p className="muted">
        {t("competition.ontoFixtures")} <Link href={pathOf(found.id)}>{found.name}</Link>
      </p>
    )
  );
}

/** Warns that a match which only names this competition is on none of its fixtures. */
export function HasFixtures({ name, goThere }: { name: string; goThere?: boolean }) {
  const { t } = useTranslation();
  const found = useNamed(name);
  if (!found) return null;
  if (goThere) return <Redirect to={pathOf(found.id)} replace />;
  return (
    <p className="notice">
      {t("competition.hasFixtures", { name: found.name })}{" "}
      <Link href={pathOf(found.id, "fixtures")}>{t("competition.fixtures")}</Link>
    </p>
  );
}
