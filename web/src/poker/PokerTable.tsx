import { useRef } from "react";
import { useTranslation } from "react-i18next";
import type { Command, Table } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { News, newsAt, useUndoable } from "../game/undoing";
import { confirmed } from "../ui/Confirmation";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { CompareForm } from "./CompareForm";
import { handIn } from "./hands";
import { ShowdownForm, useHand } from "./ShowdownForm";
import { TableView } from "./TableView";

export function PokerTable({ table, mayScore }: { table: Table; mayScore: boolean }) {
  const { t } = useTranslation();
  const { id, state } = table;
  const [{ mode }, choose] = useDraft(`mode:${id}`, { mode: state.last?.type ?? "showdown" });
  const [comparison, showdown, other] = [useCommand(table), useCommand(table), useCommand(table)];
  const [[, refill], { event: last }] = [useHand(table), useUndoable(table, mayScore)];
  const result = useRef<HTMLDivElement>(null);

  // On a phone the result is above the form, and out of sight.
  const sendWith = (request: typeof other) => async (command: Command) => {
    const game = await request.write(command);
    if (game) result.current?.scrollIntoView();
    return Boolean(game);
  };

  async function undo() {
    const game = await other.write({ type: "undo" });
    const news = game && (await newsAt(id, game.version).catch(() => undefined));
    if (news?.event.type !== "CardsShown") return;
    refill(handIn(news.event));
    choose({ mode: "showdown" });
  }

  async function close() {
    if (await confirmed(t("poker.closeQuestion"), t("poker.close")))
      sendWith(other)({ type: "close" });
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
            {(state.last || other.error) && (
              <button type="button" aria-disabled={other.busy} onClick={undo}>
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
        <Refusal error={other.error} />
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
            <ShowdownForm table={table} request={showdown} onSettle={sendWith(showdown)} />
          </div>
          <div hidden={mode !== "compare"}>
            <CompareForm
              name={`comparison:${id}`}
              deck={state.rules.deck}
              request={comparison}
              onCompare={sendWith(comparison)}
            />
          </div>
        </Panel>
      )}
    </div>
  );
}
