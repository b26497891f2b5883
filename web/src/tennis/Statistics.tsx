import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";

type Count = keyof Schemas["SideStats"];

/** The optional rows count what only some umpires record. */
const ROWS = [
  { count: "points_won" },
  { count: "serve_points_won", of: "serve_points" },
  { count: "first_serve_points_won", of: "first_serve_points", optional: true },
  { count: "second_serve_points_won", of: "second_serve_points", optional: true },
  { count: "return_points_won", of: "return_points" },
  { count: "holds", of: "service_games" },
  { count: "break_points_won", of: "break_points" },
  { count: "aces", optional: true },
  { count: "double_faults", optional: true },
  { count: "winners", optional: true },
  { count: "forced_errors", optional: true },
  { count: "unforced_errors", optional: true },
  { count: "longest_run" },
] as const satisfies { count: Count; of?: Count; optional?: true }[];

export function Statistics({ state }: { state: Schemas["MatchView"] }) {
  const { t } = useTranslation();
  const [set, setSet] = useState(0);
  const { match, sets } = state.stats;
  const sides = sets[set - 1] ?? match;
  return (
    <Panel title={t("tennis.statistics")}>
      {sets.length > 1 && (
        <Segments
          label={t("tennis.set")}
          bare
          value={set}
          options={[[0, t("tennis.match")], ...sets.map((_, at) => [at + 1, `${at + 1}`] as const)]}
          onChange={setSet}
        />
      )}
      <table className="statistics">
        <thead>
          <tr>
            <th scope="col">{state.players[0]}</th>
            <td />
            <th scope="col">{state.players[1]}</th>
          </tr>
        </thead>
        <tbody>
          {ROWS.map((row) => {
            const of = "of" in row ? row.of : undefined;
            if ("optional" in row && !match.some((side) => side[of ?? row.count])) return null;
            const texts = sides.map((side) => side[row.count] + (of ? `/${side[of]}` : ""));
            const [one = 0, two = 0] = sides.map(
              (side) => side[row.count] / ((of && side[of]) || 1),
            );
            return (
              <tr key={row.count}>
                <td>{texts[0]}</td>
                <th scope="row">
                  {t(`tennis.stats.${row.count}`)}
                  <span className="split">
                    <span className="side-1" style={{ flexGrow: one * 100 }} />
                    <span className="side-2" style={{ flexGrow: two * 100 }} />
                  </span>
                </th>
                <td>{texts[1]}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Panel>
  );
}
