import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { roundName } from "../season/competitions";
import { Select } from "../ui/fields";
import { type Competition, type Fixture, pathOf } from "./data";
import { Unconfirmed } from "./FixtureList";
import { sheetsOf } from "./sheets";
import { outcomeOf, sideName, whenAndWhere, winningSide } from "./wording";

export function Bracket({ now }: { now: Competition }) {
  const { t } = useTranslation();
  const [first, setFirst] = useState("0");
  const rounds: Fixture[][] = [];
  for (const fixture of now.fixtures.filter(({ group, stage }) => !group && stage !== "BR")) {
    rounds[fixture.round - 1] ??= [];
    rounds[fixture.round - 1]?.push(fixture);
  }
  const [sheets, third] = [
    sheetsOf(rounds.slice(Number(first))),
    now.fixtures.find(({ stage }) => stage === "BR"),
  ];
  const nameOf = (round: Fixture[]) => roundName(round[0]?.stage ?? "", t);
  if (!rounds.length) return null;
  return (
    <>
      {rounds.length > 2 && (
        <div className="row not-printed">
          <Select
            label={t("competition.showFrom")}
            value={first}
            options={rounds.slice(0, -1).map((round, at) => [String(at), nameOf(round)])}
            onChange={setFirst}
          />
        </div>
      )}
      {sheets.map((sheet, at) => {
        const isLast = at === sheets.length - 1;
        const title = isLast ? t("competition.draw") : t("competition.part", { part: at + 1 });
        return (
          <div key={title} className="sheet">
            <h2>{title}</h2>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
            <section className="sideways bracket" tabIndex={0} aria-label={title}>
              {sheet.map((round) => (
                <div key={round[0]?.stage} className="round">
                  <h3>{nameOf(round)}</h3>
                  <ol>
                    {round.map((fixture) => (
                      <li key={fixture.id}>
                        <Tie now={now} fixture={fixture} />
                      </li>
                    ))}
                  </ol>
                </div>
              ))}
            </section>
            {isLast && third && (
              <div className="third-place">
                <h3>{roundName(third.stage, t)}</h3>
                <Tie now={now} fixture={third} />
              </div>
            )}
          </div>
        );
      })}
    </>
  );
}

/** One match of the draw. Its score is from the winner's view, as draws are written. */
function Tie({ now, fixture }: { now: Competition; fixture: Fixture }) {
  const { t } = useTranslation();
  const [winner, { status }] = [winningSide(fixture), fixture];
  const isToCome = status === "open" || status === "waiting";
  return (
    <Link href={pathOf(now.id, "fixtures", fixture.id)} className={`tie ${status}`}>
      {[0, 1].map((side) => {
        const seed = now.entrants[(fixture.entrants[side] ?? 0) - 1]?.seed;
        const kind = fixture.sides[side] ? (side === winner ? "won" : "") : "muted";
        return (
          <span key={side} className={`name ${kind}`}>
            {sideName(fixture, side, t)} {seed && <small className="muted">[{seed}]</small>}
          </span>
        );
      })}
      <small className="name outcome">
        {isToCome
          ? whenAndWhere(fixture, t)
          : status !== "bye" && outcomeOf(fixture, Math.max(winner, 0), t)}
        <Unconfirmed fixture={fixture} />
      </small>
    </Link>
  );
}
