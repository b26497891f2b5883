import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { formatNumber, formatSigned } from "../app/formats";
import { Panel } from "../ui/Page";

type Props = { state: Schemas["TableView"] };

export function Totals({ state: { totals, wins, ties, dead } }: Props) {
  const { t } = useTranslation();
  const chips = Object.entries(totals).sort(([, a], [, b]) => b - a);
  const [one, two] = wins.map((count) => formatNumber(count));
  return (
    <Panel title={t("poker.totals")}>
      {chips.length > 0 && (
        <table className="figures" aria-label={t("poker.totals")}>
          <tbody>
            {chips.map(([name, total]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td className={total < 0 ? "loss" : "gain"}>{formatSigned(total)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {dead ? (
        <p className="muted">{t("poker.deadInTotals", { chips: formatNumber(dead) })}</p>
      ) : null}
      {wins[0] + wins[1] + ties > 0 && (
        <p>{t("poker.comparisons", { one, two, ties: formatNumber(ties) })}</p>
      )}
    </Panel>
  );
}

export function Payments({ state: { payments = [], from_dead = {} } }: Props) {
  const { t } = useTranslation();
  const lines = [
    ...payments.map(({ from, to, chips }) => [t("poker.pays", { from, to }), chips] as const),
    ...Object.entries(from_dead).map(
      ([name, chips]) => [t("poker.takesDead", { name }), chips] as const,
    ),
  ];
  return (
    <Panel title={t("poker.payments")}>
      {!payments.length && <p>{t("poker.square")}</p>}
      <ul className="payments">
        {lines.map(([words, chips]) => (
          <li key={words}>
            <span className="name">{words}</span> <strong>{formatNumber(chips)}</strong>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
