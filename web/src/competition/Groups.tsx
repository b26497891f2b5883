import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { formatNumber, formatSigned } from "../app/formats";
import { GroupTable } from "../season/GroupTable";
import { Panel } from "../ui/Page";
import { type Competition, type Fixture, isToPlay, pathOf, type Row, waits } from "./data";
import { countName, noteOn, outcomeOf, stepName, winningSide } from "./wording";

/** A larger group's grid is folded away, since a phone shows only a corner of it. */
const LARGEST_OPEN_GRID = 8;

export function Groups({ now, only }: { now: Competition; only?: string | null }) {
  const { t } = useTranslation();
  const steps = new Set(now.order.map((step) => stepName(step, t)));
  if (!now.groups.length) return null;
  return (
    <>
      <div className="columns groups">
        {now.groups
          .filter(({ name }) => !only || name === only)
          .map(({ name, rows }) => (
            <Group key={name} {...{ now, name, rows }} />
          ))}
      </div>
      <p className="muted aside">{t("competition.orderedBy", { steps: [...steps].join(", ") })}</p>
    </>
  );
}

function Group({ now, name, rows }: { now: Competition; name: string; rows: Row[] }) {
  const { t } = useTranslation();
  const fixtures = now.fixtures.filter(({ group }) => group === name);
  const hasBegun = rows.some(({ played, points }) => played || points);
  const adjustments = now.adjustments
    .map((it, number) => ({ ...it, number }))
    .filter(({ player }) => rows.some((row) => row.player === player));
  const atTheCut = now.qualify ? rows.slice(now.qualify - 1, now.qualify + 1) : [];
  const isCutLevel =
    atTheCut.length === 2 &&
    atTheCut.every((row) => row.decided_by === "level" && row.points === atTheCut[0]?.points) &&
    !fixtures.some(isToPlay);
  const draws = { heading: t("players.ties"), cell: (row: Row) => row.draws };
  const grid = <Grid id={now.id} {...{ name, rows, fixtures }} />;
  return (
    <Panel title={name}>
      <GroupTable
        rows={rows}
        through={now.qualify ?? undefined}
        note={(row) => noteOn(row, hasBegun, t)}
        columns={[
          { heading: t("competition.short.played"), cell: (row) => row.played },
          { heading: t("competition.short.wins"), cell: (row) => row.wins },
          ...(rows.some((row) => row.draws) ? [draws] : []),
          ...now.counts.map((count) => ({
            heading: countName(count, t),
            cell: (row: Row) => (row[count] as number[]).join("–"),
          })),
          {
            heading: t("competition.short.points"),
            cell: (row) => formatNumber(row.points),
            isChief: true,
          },
        ]}
      />
      {isCutLevel && <p className="notice">{t("competition.levelAtTheCut")}</p>}
      {adjustments.map(({ number, player, points, reason }) => (
        <p key={number} className="muted adjustment">
          {player} {formatSigned(points)}: {reason}
        </p>
      ))}
      {rows.length > LARGEST_OPEN_GRID ? (
        <details>
          <summary>{t("competition.results")}</summary>
          {grid}
        </details>
      ) : (
        grid
      )}
      {fixtures.some(waits) && <p className="muted aside">{t("members.marks")}</p>}
    </Panel>
  );
}

type GridProps = { id: string; name: string; rows: Row[]; fixtures: Fixture[] };

/** Everybody against everybody. A score is from the view of its row. */
function Grid({ id, name, rows, fixtures }: GridProps) {
  const { t } = useTranslation();
  const byPair = new Map<string, Fixture[]>();
  for (const fixture of fixtures)
    for (const key of [fixture.entrants.join(), [...fixture.entrants].reverse().join()])
      byPair.set(key, [...(byPair.get(key) ?? []), fixture]);

  function cell(fixture: Fixture, entrant: number) {
    const side = fixture.entrants.indexOf(entrant);
    const [outcome, isOpen] = [outcomeOf(fixture, side, t), fixture.status === "open"];
    const [one, two] = [fixture.sides[side], fixture.sides[1 - side]];
    const unplayed = fixture.winner ? t("competition.short.walkover") : "–";
    const words =
      fixture.status === "disputed" ? [] : fixture.unplayed ? [unplayed] : outcome.split(" ");
    return (
      <Link
        key={fixture.id}
        href={pathOf(id, "fixtures", fixture.id)}
        className={`${fixture.status} ${winningSide(fixture) === side ? "won" : ""}`}
      >
        <span className="unseen">{t("tennis.versus", { one, two })}: </span>
        {isOpen ? <span className="unseen">{outcome}</span> : words.join("\n")}
        {waits(fixture) && (
          <>
            <span className="mark" aria-hidden>
              {fixture.status === "disputed" ? "!" : "?"}
            </span>
            <span className="unseen">
              {fixture.status === "disputed" ? outcome : t("members.unconfirmed")}
            </span>
          </>
        )}
      </Link>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className="sideways" tabIndex={0} aria-label={`${t("competition.results")}: ${name}`}>
      <table className="grid">
        <thead>
          <tr>
            <th scope="col">{t("competition.results")}</th>
            {rows.map(({ entrant, player }, at) => (
              <th key={entrant} scope="col" title={player}>
                {at + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ entrant, player }, at) => (
            <tr key={entrant}>
              <th scope="row">
                <span className="name">
                  <span className="rank">{at + 1}</span>
                  {player}
                </span>
              </th>
              {rows.map((other) => {
                const meetings = byPair.get(`${entrant},${other.entrant}`);
                return (
                  <td key={other.entrant} className={meetings ? undefined : "none"}>
                    {meetings?.map((fixture) => cell(fixture, entrant))}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
