import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Night } from "../api/types";
import { useCommand } from "../api/writes";
import { formatList, formatMoney } from "../app/formats";
import { confirmed } from "../ui/Confirmation";
import { Dialog } from "../ui/Dialog";
import { Refusal } from "../ui/Refusal";

/**
 * Closes or reopens a night. One that does not add up says by how much, and offers to share it.
 *
 * `unbooked` is a newcomer who has been typed and not bought in.
 */
export function Closing({ night, unbooked }: { night: Night; unbooked?: string }) {
  const { t } = useTranslation();
  const { closed, on_table, currency, players } = night.state;
  const [isAsking, ask] = useState(false);
  const command = useCommand(night, "close", {
    needsAllSent: true,
    onSeen() {
      ask(false);
      scrollTo(0, 0);
    },
  });
  const left = Number(on_table);
  const seated = players.filter(({ seated }) => seated).map(({ name }) => name);
  const action = t(closed ? "ledger.reopen" : "ledger.close");

  async function press() {
    if (command.busy) return;
    if (closed) return command.write({ type: "reopen" }, action);
    if (unbooked && !(await confirmed(t("ledger.notBoughtIn", { name: unbooked }), action))) return;
    if (left) ask(true);
    else command.write({ type: "close" }, action);
  }

  return (
    <>
      <button type="button" aria-disabled={command.busy} onClick={press}>
        {action}
      </button>
      {!isAsking && <Refusal error={command.error} />}
      {isAsking && !closed && left !== 0 && (
        <Dialog label={t("ledger.close")} isQuestion onClose={() => ask(false)}>
          <p>
            {t(left > 0 ? "ledger.short" : "ledger.over", {
              amount: formatMoney(on_table.replace("-", ""), currency),
            })}{" "}
            {left > 0 &&
              seated.length > 0 &&
              t("ledger.seated", { count: seated.length, names: formatList(seated) })}
          </p>
          <button type="button" className="primary" onClick={() => ask(false)}>
            {t("ledger.mend")}
          </button>
          {(["equally", "winners"] as const).map((share) => (
            <button
              key={share}
              type="button"
              disabled={share === "winners" && players.every(({ net }) => Number(net) <= 0)}
              onClick={() => command.write({ type: "close", share }, action)}
            >
              {t(`ledger.sharing.${share}`)}
            </button>
          ))}
          <Refusal error={command.error} />
        </Dialog>
      )}
    </>
  );
}
