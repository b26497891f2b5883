import type { ParseKeys } from "i18next";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useProjection } from "../api/reads";
import { formatMoney, formatNumber } from "../app/formats";
import { kindName, kindsWith } from "../kinds";
import { Panel } from "../ui/Page";
import { playerPath } from "./names";

type Figure = number | number[] | Record<string, string>;
export type Figures = Record<string, Figure | null>;
export type Meetings = { kind: string; opponent: string; wins: number; losses: number }[];

/** Money has a sum for each currency. */
function written(figure: Figure) {
  if (typeof figure === "object" && !Array.isArray(figure))
    return Object.entries(figure)
      .map(([currency, net]) => formatMoney(net, currency, true))
      .join(", ");
  return [figure]
    .flat()
    .map((value) => formatNumber(value, { maximumFractionDigits: 1 }))
    .join("–");
}

/** A figure that no match recorded is left out. */
export function Career({ name }: { name: string }) {
  const { t } = useTranslation();
  const career = useProjection<Record<string, Figures | undefined>>("careers", name).data;
  if (!career) return null;
  return (
    <Panel title={t("career.title")}>
      {kindsWith("career")
        .filter(([kind]) => career[kind])
        .map(([kind, figures]) => (
          <table key={kind} className="figures">
            <caption>{kindName(kind, t)}</caption>
            <tbody>
              {figures.map((figure) => {
                const value = career[kind]?.[figure] ?? null;
                return value === null ? null : (
                  <tr key={figure}>
                    <th scope="row">{t(`career.${figure}` as ParseKeys)}</th>
                    <td>{written(value)}</td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        ))}
    </Panel>
  );
}

export function HeadToHead({ name }: { name: string }) {
  const { t } = useTranslation();
  const meetings = useProjection<Meetings>("head-to-head", name).data;
  if (!meetings) return null;
  return (
    <Panel title={t("career.headToHead")}>
      <table className="figures" aria-label={t("career.headToHead")}>
        <thead>
          <tr>
            <th scope="col">{t("career.opponent")}</th>
            <th scope="col">{t("home.kind")}</th>
            <th scope="col">{t("players.wins")}</th>
            <th scope="col">{t("players.losses")}</th>
          </tr>
        </thead>
        <tbody>
          {meetings.map(({ kind, opponent, wins, losses }) => (
            <tr key={kind + opponent}>
              <th scope="row">
                <Link href={playerPath(opponent)}>{opponent}</Link>
              </th>
              <td className="plain">{kindName(kind, t)}</td>
              <td>{wins}</td>
              <td>{losses}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
