import { useRef } from "react";
import { useTranslation } from "react-i18next";
import type { Game, Table } from "../api/types";
import { sendCommand, useCommand, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { News, newsAt, reopening, useUndoable } from "../game/undoing";
import { confirmed } from "../ui/Confirmation";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { CompareForm } from "./CompareForm";
import { handIn, isBegun, nextHand } from "./hands";
import { ShowdownForm, useHand } from "./ShowdownForm";
import { TableView } from "./TableView";

export function PokerTable({ table, mayScore }: { table: Table; mayScore: boolean }) {
  const { t } = useTranslation();
  const { id, state } = table;
  const [{ mode }, choose] = useDraft(`mode:${id}`, { mode: state.last?.type ?? "showdown" });
  const [[hand, refill], { event: last }] = [useHand(table), useUndoable(table, mayScore)];
  const result = useRef<HTMLDivElement>(null);

  // On a phone the result is above the form, and out of sight.
  const showResult = () => result.current?.scrollIntoView();

  async function putBack({ version }: Game) {
    const news = await newsAt(id, version).catch(() => undefined);
    if (news?.event.type !== "CardsShown") return;
    refill(handIn(news.event));
    choose({ mode: "showdown" });
  }

  const comparison = useCommand(table, "compare", showResult);
  const closing = useCommand(table, "close", showResult);
  const showdown = useCommand(table, "showdown", () => {
    refill(nextHand);
    showResult();
  });
  const undoing = useWrite(
    `take back:${id}`,
    async (isClosed: boolean, key, version = 0) =>
      sendCommand(id, isClosed ? await reopening(id, version) : { type: "undo" }, key, version),
    putBack,
    table.version,
  );

  async function undo() {
    const wouldReplace =
      !state.closed && last?.type !== "Renamed" && state.last?.type === "showdown" && isBegun(hand);
    if (!wouldReplace || (await confirmed(t("poker.replaceQuestion"), t("poker.undo"))))
      undoing.write(Boolean(state.closed));
  }

  async function close() {
    if (await confirmed(t("poker.closeQuestion"), t("poker.close")))
      closing.write({ type: "close" });
  }

  const undoLabel = state.closed
    ? "poker.reopen"
    : last?.type === "Renamed"
      ? "undo"
      : "poker.undo";
  return (
    <div className={mayScore && !state.closed ? "columns" : undefined}>
      <div ref={result} className="stack">
        <TableView state={state} />
        <News game={table} />
        {mayScore && (
          <div className="row">
            {(state.last || state.closed || undoing.busy) && (
              <button type="button" aria-disabled={undoing.busy} onClick={undo}>
                {t(undoLabel)}
              </button>
            )}
            {state.showdowns > 0 && !state.closed && (
              <button type="button" onClick={close}>
                {t("poker.close")}
              </button>
            )}
          </div>
        )}
        <Refusal error={undoing.error ?? closing.error} />
      </div>
      {mayScore && !state.closed && (
        <Panel title={t("poker.next")}>
          <Segments
            label={t("poker.next")}
            bare
            value={mode}
            options={[
              ["showdown", t("poker.showdown")],
              ["compare", t("poker.twoHands")],
            ]}
            onChange={(next) => choose({ mode: next })}
          />
          <div hidden={mode !== "showdown"}>
            <ShowdownForm table={table} request={showdown} onSettle={showdown.write} />
          </div>
          <div hidden={mode !== "compare"}>
            <CompareForm
              name={`comparison:${id}`}
              deck={state.rules.deck}
              request={comparison}
              onCompare={comparison.write}
            />
          </div>
        </Panel>
      )}
    </div>
  );
}
