import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Command, Table } from "../api/types";
import { useCommand } from "../api/writes";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { CompareForm } from "./CompareForm";
import { ShowdownForm } from "./ShowdownForm";
import { TableView } from "./TableView";

export function PokerTable({ table, mayScore }: { table: Table; mayScore: boolean }) {
  const { t } = useTranslation();
  const { state } = table;
  const [mode, setMode] = useState(state.last?.type ?? "showdown");
  const [comparison, showdown, undo] = [useCommand(table), useCommand(table), useCommand(table)];
  const result = useRef<HTMLDivElement>(null);

  // On a phone the result is above the form, and out of sight.
  const sendWith = (request: typeof undo) => async (command: Command) => {
    undo.reset();
    const game = await request.mutateAsync(command).catch(() => undefined);
    if (game) result.current?.scrollIntoView();
    return Boolean(game);
  };

  return (
    <div className={mayScore ? "columns" : undefined}>
      <div ref={result} className="stack">
        <TableView state={state} />
        {mayScore && state.last && (
          <button type="button" onClick={() => undo.isPending || undo.mutate({ type: "undo" })}>
            {t("poker.undo")}
          </button>
        )}
        <Refusal error={undo.error} />
      </div>
      {mayScore && (
        <Panel title={t("poker.next")}>
          <Segments
            label={t("poker.next")}
            bare
            value={mode}
            options={[
              ["showdown", t("poker.showdown")],
              ["compare", t("poker.twoHands")],
            ]}
            onChange={setMode}
          />
          <div hidden={mode !== "showdown"}>
            <ShowdownForm state={state} request={showdown} onSettle={sendWith(showdown)} />
          </div>
          <div hidden={mode !== "compare"}>
            <CompareForm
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
