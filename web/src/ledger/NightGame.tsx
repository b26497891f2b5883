import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useQueue } from "../api/outbox";
import { useReadsAll } from "../api/reads";
import type { Night } from "../api/types";
import { tap, useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { asTyped, formatMoney } from "../app/formats";
import { TakeBack } from "../game/Corrections";
import { News } from "../game/undoing";
import { NameField, useIdentify } from "../players/NameField";
import { nameKey } from "../players/names";
import { competitionPath } from "../season/competitions";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { AccountSheet, type Errand } from "./AccountSheet";
import { Closing } from "./Closing";
import { useLastNight } from "./NewNight";
import { type Account, Accounts, OnTable } from "./NightView";

const idOf = ({ id, name }: Account) => id ?? name;

export function NightGame({ night, mayScore }: { night: Night; mayScore: boolean }) {
  const { t } = useTranslation();
  const { closed, players, currency, competition } = night.state;
  const [last, readsAll] = [useLastNight(night), useReadsAll()];
  const [sheet, show] = useState<{
    who: string;
    errand: Errand;
    wasIn: boolean;
    others: string[];
  }>();
  const open = (account: Account, errand: Errand) =>
    show({
      who: idOf(account),
      errand,
      wasIn: players.includes(account),
      others: players.filter((it) => it !== account).map(idOf),
    });
  const usual = usualBuyIn(night);
  const isPlaying = mayScore && !closed;
  const isIn = (other: Account) =>
    players.some(
      ({ id, name }) => (id && id === other.id) || nameKey(name) === nameKey(other.name),
    );
  const { writes } = useQueue(night.id);
  const isComing = (account: Account) =>
    writes.some(({ command }) => (command as { player?: string }).player === idOf(account));
  const [{ name: unbooked }] = useNewcomer(night);

  function buyIn(account: Account) {
    if (!usual) return open(account, "buy_in");
    const words = t("history.night.BoughtIn", {
      name: account.name,
      amount: formatMoney(usual, currency),
    });
    tap(night, { type: "buy_in", player: idOf(account), amount: usual }, words);
  }

  const isOfSheet = (account: Account) => idOf(account) === sheet?.who;
  const renamed =
    players.length - 1 === sheet?.others.length
      ? players.find((it) => !sheet.others.includes(idOf(it)))
      : undefined;
  const shown = players.find(isOfSheet) ?? (sheet?.wasIn ? renamed : last?.players.find(isOfSheet));

  const actions = (account: Account) => {
    const button = (words: string, name: string, onClick: () => void) => (
      <button type="button" aria-label={`${account.name}: ${name}`} onClick={onClick}>
        {words}
      </button>
    );
    const rebuy = usual ? `+ ${formatMoney(usual, currency)}` : t("ledger.buy_in");
    return (
      <>
        {button(rebuy, rebuy, () => buyIn(account))}
        {account.seated ? (
          button(t("ledger.cash_out"), t("ledger.cash_out"), () => open(account, "cash_out"))
        ) : (
          <span />
        )}
        {button("…", t("ledger.more"), () => open(account, account.seated ? "buy_in" : "totals"))}
      </>
    );
  };

  return (
    <div className="columns">
      <div className="stack">
        <OnTable state={night.state} />
        {isPlaying && last && !last.players.every(isIn) && (
          <details className="panel" open={players.every(({ seated }) => seated) || undefined}>
            <summary>{t("ledger.lastTime")}</summary>
            <div className="row">
              {last.players.map((account) => (
                <button
                  key={account.name}
                  type="button"
                  disabled={isIn(account) || isComing(account)}
                  onClick={() => buyIn(account)}
                >
                  {account.name}
                </button>
              ))}
            </div>
          </details>
        )}
        <Accounts state={night.state} actions={isPlaying ? actions : undefined} />
      </div>
      <div className="stack">
        {mayScore && <News game={night} always={!closed} />}
        {isPlaying && <Newcomer night={night} isIn={(name) => isIn({ name } as Account)} />}
        {mayScore && (
          <div className="row">
            {!closed && <TakeBack game={night} />}
            {(players.length > 0 || closed) && (
              <Closing night={night} unbooked={unbooked?.trim()} />
            )}
          </div>
        )}
        {competition && readsAll && (
          <Link href={competitionPath(competition)}>{t("ledger.toSeason", { competition })}</Link>
        )}
      </div>
      {isPlaying && sheet && shown && (
        <AccountSheet
          night={night}
          account={shown}
          who={sheet.who}
          errand={isIn(shown) ? sheet.errand : undefined}
          onClose={() => show(undefined)}
        />
      )}
    </div>
  );
}

/** The host's, or else what the first player has bought in for if that was once. */
function usualBuyIn({ state: { usual_buy_in, players } }: Night) {
  return usual_buy_in ?? players.find(({ buy_ins }) => buy_ins === 1)?.bought_in;
}

const useNewcomer = ({ id }: Night) =>
  useDraft<{ name?: string; amount?: string }>(`newcomer:${id}`, {});

function Newcomer({ night, isIn }: { night: Night; isIn: (name: string) => boolean }) {
  const { t } = useTranslation();
  const [typed, change, forget] = useNewcomer(night);
  const [command, identify] = [useCommand(night, "newcomer", { onStored: forget }), useIdentify()];
  const { name = "", amount = asTyped(usualBuyIn(night)) } = typed;
  const errors = errorsByField(command.error, ["player", "amount"]);

  async function buyIn() {
    if (!isIn(name) || (await confirmed(t("ledger.isIn", { name }), t("ledger.buy_in"))))
      command.write(
        { type: "buy_in", player: identify(name), amount },
        t("history.night.BoughtIn", { name, amount }),
      );
  }

  return (
    <Panel title={t("ledger.newcomer")}>
      <Form
        action={t("ledger.buy_in")}
        onSubmit={buyIn}
        request={command}
        entered={typed}
        error={errors.form}
      >
        <div className="pair">
          <NameField
            label={t("name")}
            required
            value={name}
            onChange={(name) => change({ name })}
            error={errors.player}
          />
          <TextField
            label={t("ledger.amount")}
            required
            inputMode="decimal"
            value={amount}
            onChange={(amount) => change({ amount })}
            error={errors.amount}
          />
        </div>
      </Form>
    </Panel>
  );
}
