import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import type { Renamed } from "../api/renames";
import type { Command, Game, Table } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { describeEvent } from "../game/describeEvent";
import { lastMoveAt, News, useUndoable } from "../game/undoing";
import { confirmed } from "../ui/Confirmation";
import { Segments } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { CompareForm } from "./CompareForm";
import { type Hand, handIn, isBegun } from "./hands";
import { ShowdownForm } from "./ShowdownForm";
import { TableView } from "./TableView";
import { useHand } from "./useHand";

/** The commands that take back a table's closing, and keep the corrections that came after it. */
async function reopening(id: string, version: number): Promise<Command[]> {
  const { type, data, command } = await lastMoveAt(id, version);
  if (type !== "Renamed" && type !== "TableAmended") return [{ type: "undo" }];
  const { old, new: player } = data as Renamed;
  const again: Command =
    type === "Renamed"
      ? { type: "rename", from: old, to: player.id ?? player.name }
      : { type: "amend", date: null, title: null, competition: null, ...data };
  return [{ type: "undo" }, ...(await reopening(id, command - 1)), again];
}

export function PokerTable({ table, mayScore }: { table: Table; mayScore: boolean }) {
  const { t } = useTranslation();
  const { id, version, state } = table;
  const [{ mode }, choose] = useDraft(`mode:${id}`, { mode: state.last?.type ?? "showdown" });
  const [{ hand, change, forget }, { event: last, isCurrent }] = [
    useHand(table),
    useUndoable(table, mayScore),
  ];
  const [{ takenBack }, note] = useDraft<{ takenBack?: Hand }>(`taking back:${id}`, {});
  const result = useRef<HTMLDivElement>(null);
  const { data: toReopen } = useQuery({
    queryKey: ["reopening", id, version],
    queryFn: () => reopening(id, version),
    enabled: mayScore && state.closed,
    ...FOR_GOOD,
  });

  // On a phone the result is above the form, and out of sight.
  const onSeen = () => result.current?.scrollIntoView();

  function putBack(now: Game) {
    if (!takenBack) return;
    change(takenBack, now.version);
    choose({ mode: "showdown" });
  }

  const comparison = useCommand(table, "compare", { onSeen });
  const showdown = useCommand(table, "showdown", { onStored: forget, onSeen });
  const closing = useCommand(table, "close", { onSeen, needsAllSent: true });
  const undoing = useCommand(table, "take back", { onStored: putBack, needsAllSent: true });
  const isAHand = last?.type === "CardsShown" || last?.type === "HandsCompared";

  async function undo() {
    if (!last || undoing.busy) return;
    const isShowdown = last.type === "CardsShown";
    const what = describeEvent(last, table, t);
    const question = isShowdown
      ? isBegun(hand) && t("poker.replaceQuestion")
      : !isAHand && !state.closed && t("correct.undoQuestion", { what });
    if (question && !(await confirmed(question, t(isAHand ? "poker.undo" : "undo")))) return;
    note({ takenBack: isShowdown ? handIn(last) : undefined });
    undoing.write(
      toReopen ?? { type: "undo" },
      toReopen ? t("poker.reopen") : t("unsent.undo", { what }),
    );
  }

  async function close() {
    const question = [isBegun(hand) && t("poker.notSettled"), t("poker.closeQuestion")];
    if (!closing.busy && (await confirmed(question.filter(Boolean).join(" "), t("poker.close"))))
      closing.write({ type: "close" }, t("poker.close"));
  }

  const undoLabel = state.closed ? "poker.reopen" : isAHand ? "poker.undo" : "undo";
  return (
    <div className={mayScore && !state.closed ? "columns" : undefined}>
      <div ref={result} className="stack">
        <TableView state={state} />
        <News game={table} />
        {mayScore && (
          <div className="row">
            {last && (
              <button
                type="button"
                disabled={!undoing.busy && (!isCurrent || (state.closed && !toReopen))}
                aria-disabled={undoing.busy}
                onClick={undo}
              >
                {t(undoLabel)}
              </button>
            )}
            {state.showdowns > 0 && !state.closed && (
              <button type="button" aria-disabled={closing.busy} onClick={close}>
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
              onCompare={(command) => comparison.write(command, t("start.comparison"))}
            />
          </div>
        </Panel>
      )}
    </div>
  );
}
