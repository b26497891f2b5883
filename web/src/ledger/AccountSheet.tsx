import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Night } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { asTyped, formatMoney } from "../app/formats";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Segments, TextField } from "../ui/fields";
import type { Account } from "./NightView";

const ERRANDS = ["buy_in", "cash_out", "totals"] as const;

export type Errand = (typeof ERRANDS)[number];
type Props = {
  night: Night;
  account: Account;
  /** What the player was called as the sheet opened. */
  who: string;
  /** Unset for somebody who can only buy in. */
  errand?: Errand;
  onClose: () => void;
};

/** One player's buy-in of any amount, their cash-out, or the mending of both. */
export function AccountSheet({ night, account, who, errand, onClose }: Props) {
  const { t } = useTranslation();
  const [type, choose] = useState(errand ?? "buy_in");
  const player = account.id ?? account.name;
  // Totals that were typed before a rebuy would wipe it out, and a cash-out may be booked already.
  const basis = { buy_in: [], cash_out: [account.cashed_out] }[type as string] ?? [
    account.bought_in,
    account.cashed_out,
  ];
  const [typed, change, forget, hasLapsed] = useDraft<Record<string, string>>(
    `account:${night.id}:${who}:${type}`,
    {},
    basis,
  );
  const command = useCommand(night, `account:${who}`, {
    onStored: forget,
    onSeen: onClose,
    needsAllSent: type === "totals",
  });
  const errors = errorsByField(command.error, ["amount", "bought_in", "cashed_out"]);
  const isStillPlaying = account.seated && !Number(account.cashed_out);
  const { amount = "", bought_in = asTyped(account.bought_in) } = typed;
  const { cashed_out = isStillPlaying ? "" : asTyped(account.cashed_out) } = typed;
  const field = (name: string, label: string, value: string, required = true) => (
    <TextField
      key={name}
      {...{ label, value, required }}
      inputMode="decimal"
      autoFocus={name === "amount"}
      onChange={(text) => change({ [name]: text })}
      error={errors[name]}
    />
  );
  const send = () =>
    command.write(
      type === "totals"
        ? { type, player, bought_in, cashed_out: cashed_out.trim() || null }
        : { type, player, amount },
      `${account.name}: ${t(`ledger.${type}`)} ${amount}`.trim(),
    );

  return (
    <Dialog label={account.name} onClose={onClose}>
      <h2 className="name">{account.name}</h2>
      {hasLapsed && !command.busy && (
        <p className="notice" role="alert">
          {t("ledger.overtaken", {
            bought: formatMoney(account.bought_in, night.state.currency),
            cashed: formatMoney(account.cashed_out, night.state.currency),
          })}
        </p>
      )}
      {errand && (
        <Segments
          label={account.name}
          bare
          value={type}
          options={ERRANDS.map((it) => [it, t(`ledger.${it}`)])}
          onChange={choose}
        />
      )}
      <Form
        action={t(type === "totals" ? "competition.save" : `ledger.${type}`)}
        onSubmit={send}
        request={command}
        entered={[typed, type]}
        error={errors.form}
        secondary={
          <>
            <button
              type="button"
              onClick={() => {
                if (!command.busy) forget();
                onClose();
              }}
            >
              {t(command.busy ? "close" : "cancel")}
            </button>
            {type === "totals" && (
              <button
                type="button"
                className="quiet"
                onClick={() =>
                  command.write(
                    { type: "remove", player },
                    t("history.night.PlayerRemoved", account),
                  )
                }
              >
                {t("ledger.remove")}
              </button>
            )}
          </>
        }
      >
        {type === "totals" ? (
          <div className="pair">
            {field("bought_in", t("ledger.boughtIn"), bought_in)}
            {field("cashed_out", t("ledger.cashedOut"), cashed_out, false)}
          </div>
        ) : (
          field("amount", t("ledger.amount"), amount)
        )}
      </Form>
    </Dialog>
  );
}
