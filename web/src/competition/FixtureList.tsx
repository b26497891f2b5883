import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useDraft } from "../app/drafts";
import { Segments, Select } from "../ui/fields";
import { Panel } from "../ui/Page";
import { type Competition, type Fixture, isToPlay, pathOf } from "./data";
import { outcomeOf, sideName, stageName, whenAndWhere, winningSide } from "./wording";

const AT_ONCE = 100;

/** A competition's fixtures by round, for everybody or for one entrant. */
export function Fixtures({ now }: { now: Competition }) {
  const { t } = useTranslation();
  const [{ entrant, played }, change] = useDraft(`fixtures:${now.id}`, { entrant: "", played: 0 });
  const [most, setMost] = useState(AT_ONCE);
  const chosen = now.fixtures
    .filter((fixture) =>
      played ? ["done", "disputed"].includes(fixture.status) : isToPlay(fixture),
    )
    .filter(({ entrants }) => !entrant || entrants.includes(Number(entrant)));
  const stages = new Map<string, Fixture[]>();
  for (const fixture of chosen.slice(0, most)) {
    const stage = stageName(fixture, t);
    stages.set(stage, [...(stages.get(stage) ?? []), fixture]);
  }
  const byName = [...now.entrants].sort((one, other) => one.name.localeCompare(other.name));
  return (
    <>
      <div className="columns">
        <Segments
          label={t("competition.fixtures")}
          value={played}
          options={[
            [0, t("competition.stillToPlay")],
            [1, t("competition.results")],
          ]}
          onChange={(played) => change({ played })}
        />
        <Select
          label={t("players.player")}
          value={entrant}
          options={[
            ["", t("competition.everybody")],
            ...byName.map(({ number, name }) => [String(number), name] as const),
          ]}
          onChange={(entrant) => change({ entrant })}
        />
      </div>
      {!chosen.length && <p className="muted">{t("competition.noFixtures")}</p>}
      <div className="columns">
        {[...stages].map(([stage, fixtures]) => (
          <Panel key={stage} title={stage}>
            <FixtureList id={now.id} fixtures={fixtures} />
          </Panel>
        ))}
      </div>
      {chosen.length > most && (
        <button type="button" onClick={() => setMost(most + AT_ONCE)}>
          {t("showMore")}
        </button>
      )}
    </>
  );
}

type ListProps = { id: string; fixtures: Fixture[]; query?: string };

export function FixtureList({ id, fixtures, query = "" }: ListProps) {
  const { t } = useTranslation();
  return (
    <ul className="ties">
      {fixtures.map((fixture) => (
        <li key={fixture.id}>
          <Link href={pathOf(id, "fixtures", fixture.id) + query}>
            <span>
              {[0, 1].map((side) => (
                <span key={side} className={winningSide(fixture) === side ? "name won" : "name"}>
                  {sideName(fixture, side, t)}
                </span>
              ))}
            </span>
            {["open", "waiting"].includes(fixture.status) ? (
              <span className="muted">{whenAndWhere(fixture, t) || outcomeOf(fixture, 0, t)}</span>
            ) : (
              <span
                className={
                  fixture.status === "done" || fixture.status === "bye" ? undefined : "mark"
                }
              >
                {outcomeOf(fixture, 0, t)}
                <Unconfirmed fixture={fixture} />
              </span>
            )}
          </Link>
        </li>
      ))}
    </ul>
  );
}

/** Marks a member's result that counts, and that the other side has still to confirm. */
export function Unconfirmed({ fixture }: { fixture: Fixture }) {
  const { t } = useTranslation();
  if (fixture.agreement?.status !== "unconfirmed") return null;
  return <small className="not-confirmed">{t("members.unconfirmed")}</small>;
}

type ChosenProps = {
  title: string;
  competitions: Competition[];
  which: (fixture: Fixture, of: Competition) => boolean;
  query?: string;
};

/** Some fixtures of some competitions, if there are any. */
export function Chosen({ title, competitions, which, query }: ChosenProps) {
  const found = competitions
    .map((it) => ({ ...it, fixtures: it.fixtures.filter((fixture) => which(fixture, it)) }))
    .filter(({ fixtures }) => fixtures.length);
  if (!found.length) return null;
  return (
    <Panel title={title}>
      {found.map(({ id, name, fixtures }) => (
        <div key={id}>
          <h3>
            <Link href={pathOf(id)} className="name">
              {name}
            </Link>
          </h3>
          <FixtureList {...{ id, fixtures, query }} />
        </div>
      ))}
    </Panel>
  );
}
