import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";

type Count = keyof Schemas["SideStats"];

const ROWS = [
  { count: "points_won" },
  { count: "serve_points_won", of: "serve_points" },
  { count: "first_serve_points_won", of: "first_serve_points" },
  { count: "second_serve_points_won", of: "second_serve_points" },
  { count: "return_points_won", of: "return_points" },
  { count: "holds", of: "service_games" },
  { count: "break_points_won", of: "break_points" },
  { count: "aces" },
  { count: "double_faults" },
  { count: "winners" },
  { count: "forced_errors" },
  { count: "unforced_errors" },
  { count: "longest_run" },
] as const satisfies { count: Count; of?: Count }[];

export function Statistics({ state }: { state: Schemas["MatchView"] }) {
  const { t } = useTranslation();
  const [set, setSet] = useState(0);
  const { match, sets, unrecorded = [] } = state.stats;
  const sides = sets[set - 1] ?? match;
  const missing = ROWS.filter((row) => unrecorded.includes(row.count));
  if (missing.length === ROWS.length)
    return (
      <Panel title={t("tennis.statistics")}>
        <p className="muted">{t("tennis.noPoints")}</p>
      </Panel>
    );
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
            if (unrecorded.includes(row.count)) return null;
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
      {missing.length > 0 && (
        <p className="muted">
          {t("tennis.unrecorded", {
            figures: missing.map((row) => t(`tennis.stats.${row.count}`)).join(", "),
          })}
        </p>
      )}
    </Panel>
  );
}
