import type { TFunction } from "i18next";
import { type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { ownSeats } from "../api/credentials";
import { nameAt, type Schemas, type Yahtzee } from "../api/types";
import { formatList } from "../app/formats";
import { Die, PLACES } from "../dice/Die";
import { News } from "../game/undoing";
import { confirmed } from "../ui/Confirmation";
import { Select } from "../ui/fields";
import { Working } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { ComputersTurns } from "./ComputersTurns";
import { Hint, Review } from "./coach";
import { FairDice } from "./FairDice";
import { Fairness } from "./Fairness";
import { RealDice, useThrown } from "./RealDice";
import { ScoreCard } from "./ScoreCard";
import { peopleOf } from "./seats";
import { useMoves } from "./useMoves";
import { endedEarly } from "./wording";
import "./yahtzee.css";

type State = Schemas["YahtzeeView"];

export function YahtzeeGame({ game, mayScore }: { game: Yahtzee; mayScore: boolean }) {
  const { t } = useTranslation();
  const { id, state } = game;
  const { command, send, seat, mayMove, waiting, ...moves } = useMoves(game, mayScore);
  const [manual, people] = [state.dice_kind === "manual", peopleOf(state)];
  const mayRoll = mayMove && !waiting;
  const isTyping = useThrown(game)[0].trim() !== "";
  const table = useFocusOnNextMove(game, mayMove, waiting);

  async function giveUp() {
    if (await confirmed(t("dice.giveUpNote"), t("dice.giveUpNow")))
      send({ type: "give_up" }, t("dice.giveUp"));
  }

  return (
    <div ref={table} className="yahtzee-game">
      <Tray state={state}>
        {seat && state.turn !== null && (
          <p className={mayMove ? "own-turn" : "aside"}>
            {t(mayMove ? "dice.yourTurn" : "dice.youAre", { name: nameAt(state.players, seat) })}
          </p>
        )}
        {mayRoll && !manual ? (
          <FairDice game={game} send={send} busy={command.busy} />
        ) : (
          <Dice state={state} />
        )}
        {mayRoll && manual && state.rolls_left > 0 && (
          <RealDice game={game} send={send} request={command} mayThrowAgain={moves.mayThrowAgain} />
        )}
        {isTyping && state.dice.length > 0 && <p className="aside">{t("dice.enterFirst")}</p>}
        {waiting && (
          <p role="status">
            {t("dice.waitingBox", {
              points: state.outcomes[waiting],
              box: t(`dice.box.${waiting}`),
            })}
          </p>
        )}
        {command.busy && <Working>{t("sending")}</Working>}
        {moves.isComputers && <Working>{t("dice.thinking")}</Working>}
        <Refusal error={command.error} />
        {state.computers.length > 0 && <ComputersTurns game={game} />}
        <div className="last-move">
          <News game={game} always />
          {moves.mayUndo && (
            <button
              type="button"
              className="undo"
              disabled={!waiting && !moves.isUndoKnown}
              onClick={moves.undo}
            >
              {t("undo")}
            </button>
          )}
        </div>
        {mayRoll && state.dice.length > 0 && <Hint key={game.version} game={game} />}
      </Tray>
      <ScoreCard
        state={state}
        chosen={waiting}
        onScore={mayMove && !isTyping ? moves.score : undefined}
      />
      <div className="stack">
        <Review game={game} />
        {state.commitment && <Fairness game={game} />}
        {mayScore && !moves.isKeyed && people.length > 1 && !game.finished && (
          <Select
            label={t("dice.playsFor")}
            value={String(seat ?? "")}
            options={[
              ["", t("dice.everybody")],
              ...people.map((person) => [String(person.seat), person.name] as const),
            ]}
            onChange={(chosen) => ownSeats.put(id, Number(chosen))}
          />
        )}
        {mayScore && !game.finished && (mayMove || !seat) && (
          <button type="button" onClick={giveUp}>
            {t("dice.giveUp")}
          </button>
        )}
      </div>
    </div>
  );
}

/**
 * After each move the focus goes to where the next is, and that or the winner comes into view.
 *
 * It never goes to a box, which a key that was meant for the next roll would then fill.
 */
function useFocusOnNextMove(
  { version, finished, state }: Yahtzee,
  mayMove: boolean,
  waiting?: string,
) {
  const table = useRef<HTMLDivElement>(null);
  const [step, seen] = [`${version} ${waiting}`, useRef<string>(undefined)];
  const mayBeLast = state.dice.length > 0 && (state.dice_kind === "manual" || !state.rolls_left);
  const next = waiting ? ".undo" : state.rolls_left ? ".tray input, .roll" : ".score-card";

  useEffect(() => {
    const isFirst = seen.current === undefined;
    if (seen.current === step) return;
    seen.current = step;
    if (isFirst) return;
    const find = (selector: string) => table.current?.querySelector<HTMLElement>(selector);
    if (finished) find(".tray")?.scrollIntoView({ block: "nearest" });
    if (!mayMove) return;
    find(next)?.focus({ preventScroll: true });
    const offer = mayBeLast && !waiting && (find(".offer:not(.nothing)") ?? find(".offer"));
    (offer || find(".tray"))?.scrollIntoView({ block: "nearest" });
  }, [step, next, finished, mayMove, mayBeLast, waiting]);

  return table;
}

export function YahtzeeView({ state }: { state: State }) {
  return (
    <>
      <Tray state={state}>
        <Dice state={state} />
      </Tray>
      <ScoreCard state={state} />
    </>
  );
}

function headline(state: State, t: TFunction): string {
  if (state.given_up) return endedEarly(state, state.given_up_by, t);
  if (state.turn !== null) return t("dice.turn", { name: nameAt(state.players, state.turn) });
  return t("dice.won", {
    count: state.winners.length,
    names: formatList(state.winners.map((seat) => nameAt(state.players, seat))),
    total: state.cards[(state.winners[0] ?? 0) - 1]?.total,
  });
}

type TrayProps = { state: State; children: ReactNode };

function Tray({ state, children }: TrayProps) {
  const { t } = useTranslation();
  return (
    <div className="board tray">
      <p className="turn" role="status">
        <strong>{headline(state, t)}</strong>{" "}
        {state.turn !== null && (
          <span>
            {t("dice.round", { round: state.round })} ·{" "}
            {t("dice.rollsLeft", { count: state.rolls_left })}
          </span>
        )}
      </p>
      {children}
    </div>
  );
}

function Dice({ state }: { state: State }) {
  if (state.turn === null) return null;
  return (
    <div className="dice">
      {PLACES.map((place) => (
        <Die key={place} face={state.dice[place]} />
      ))}
    </div>
  );
}
