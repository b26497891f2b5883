import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { formatDay, formatMoney } from "../app/formats";
import { CopyField } from "../game/Share";
import { Panel } from "../ui/Page";

type State = Schemas["NightView"];
export type Account = Schemas["ShownAccount"];

export const Net = ({ amount, currency }: { amount: string; currency: string }) => (
  <strong className={Number(amount) < 0 ? "loss" : Number(amount) ? "gain" : undefined}>
    {formatMoney(amount, currency, true)}
  </strong>
);

export function OnTable({ state }: { state: State }) {
  const { t } = useTranslation();
  const [money, left] = [(it: string) => formatMoney(it, state.currency), Number(state.on_table)];
  if (state.closed) return <Payments state={state} />;
  return (
    <div className="board on-table" aria-live="polite">
      <span>{t(left < 0 ? "ledger.overdrawn" : "ledger.onTable")}</span>
      <strong>{money(state.on_table.replace("-", ""))}</strong>
      <span>{t("ledger.boughtInAll", { amount: money(state.bought_in) })}</span>
    </div>
  );
}

/** Each player's money, with any `actions`. A closed night has the best first. */
export function Accounts(props: { state: State; actions?: (account: Account) => ReactNode }) {
  const { t } = useTranslation();
  const { players, currency, closed } = props.state;
  const money = (amount: string) => formatMoney(amount, currency);
  if (!players.length) return null;
  return (
    <ul className="panel accounts" aria-label={t("nav.players")}>
      {[...players]
        .sort((one, other) => (closed ? Number(other.net) - Number(one.net) : 0))
        .map((account) => (
          <li key={account.name}>
            <span className="who">
              <strong className="name">{account.name}</strong>
              <span className="muted">
                {[
                  t("ledger.in", { amount: money(account.bought_in) }) +
                    (account.buy_ins > 1 ? ` (${account.buy_ins}×)` : ""),
                  (!account.seated || Number(account.cashed_out) > 0) &&
                    t("ledger.out", { amount: money(account.cashed_out) }),
                  Number(account.share) &&
                    t("ledger.share", { amount: formatMoney(account.share, currency, true) }),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            </span>
            {!account.seated && <Net amount={account.net} currency={currency} />}
            {props.actions && <span className="actions">{props.actions(account)}</span>}
          </li>
        ))}
    </ul>
  );
}

function Payments({ state }: { state: State }) {
  const { t } = useTranslation();
  const { payments, currency, shared, on_table, title, date } = state;
  const lines = payments.map(({ from, to, amount }) => [
    t("poker.pays", { from, to }),
    formatMoney(amount, currency),
  ]);
  const heading = [title ?? t("kind.ledger"), date && formatDay(date)].filter(Boolean).join(", ");
  return (
    <Panel title={t("poker.payments")}>
      {!lines.length && <p>{t("poker.square")}</p>}
      <ul className="payments">
        {lines.map(([words, amount]) => (
          <li key={words}>
            <span className="name">{words}</span> <strong>{amount}</strong>
          </li>
        ))}
      </ul>
      {shared && (
        <p className="muted">
          {t(`ledger.shared.${shared}`, {
            amount: formatMoney(on_table.replace("-", ""), currency),
          })}
        </p>
      )}
      {lines.length > 0 && (
        <CopyField
          label={t("ledger.forTheChat")}
          text={[heading, ...lines.map((line) => line.join(" "))].join("\n")}
        />
      )}
    </Panel>
  );
}

export const NightView = ({ state }: { state: State }) => (
  <>
    <OnTable state={state} />
    <Accounts state={state} />
  </>
);
