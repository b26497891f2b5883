import type { TFunction } from "i18next";
import { type ReactNode, type Ref, useRef } from "react";
import { useTranslation } from "react-i18next";
import { useEvents } from "../api/reads";
import { type Box, type Command, nameAt, type Schemas, type Yahtzee } from "../api/types";
import { useCommand } from "../api/writes";
import { formatList } from "../app/formats";
import { Die, PLACES } from "../dice/Die";
import { describeEvent } from "../game/describeEvent";
import { Refusal } from "../ui/Refusal";
import { Hint, Review } from "./coach";
import { FairDice } from "./FairDice";
import { Fairness } from "./Fairness";
import { RealDice } from "./RealDice";
import { ScoreCard } from "./ScoreCard";
import "./yahtzee.css";

type State = Schemas["YahtzeeView"];

export function YahtzeeGame({ game, mayScore }: { game: Yahtzee; mayScore: boolean }) {
  const { t } = useTranslation();
  const { state, finished } = game;
  const command = useCommand(game);
  const tray = useRef<HTMLDivElement>(null);
  const mayMove = mayScore && state.turn !== null && !state.computers.includes(state.turn);
  const manual = state.dice_kind === "manual";
  const mayUndo = mayScore && game.version > 1 && !state.seed && (manual || !state.dice.length);

  function send(move: Command) {
    if (!command.isPending) command.mutate(move);
  }

  // The next thing to do, or the refusal to read, is with the dice, which may be out of sight.
  function sendAndReturn(move: Command) {
    send(move);
    tray.current?.focus();
  }

  const score = (box: Box) => sendAndReturn({ type: "score", box });

  return (
    <div className="yahtzee-game">
      <Tray ref={tray} state={state}>
        {mayMove && !manual ? <FairDice game={game} send={send} /> : <Dice state={state} />}
        {mayMove && manual && state.rolls_left > 0 && <RealDice key={game.version} send={send} />}
        <Refusal error={command.error} />
        <LatestMove game={game} />
        {mayMove && state.dice.length > 0 && <Hint key={game.version} game={game} />}
      </Tray>
      <ScoreCard state={state} onScore={mayMove ? score : undefined} />
      <div className="stack">
        {mayUndo && (
          <button type="button" onClick={() => sendAndReturn({ type: "undo" })}>
            {t("undo")}
          </button>
        )}
        <Review game={game} />
        {state.commitment && <Fairness game={game} />}
        {mayScore && !finished && (
          <details className="panel">
            <summary>{t("dice.giveUp")}</summary>
            <div className="stack">
              <p>{t("dice.giveUpNote")}</p>
              <button type="button" onClick={() => sendAndReturn({ type: "give_up" })}>
                {t("dice.giveUpNow")}
              </button>
            </div>
          </details>
        )}
      </div>
    </div>
  );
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
  if (state.given_up) return t("dice.givenUp");
  if (state.turn !== null) return t("dice.turn", { name: nameAt(state.players, state.turn) });
  return t("dice.won", {
    count: state.winners.length,
    names: formatList(state.winners.map((seat) => nameAt(state.players, seat))),
    total: state.cards[(state.winners[0] ?? 0) - 1]?.total,
  });
}

type TrayProps = { state: State; ref?: Ref<HTMLDivElement>; children: ReactNode };

function Tray({ state, ref, children }: TrayProps) {
  const { t } = useTranslation();
  return (
    <div ref={ref} className="board tray" tabIndex={-1}>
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

/** The computer's whole turn is over in a moment, and this is what is left to see or hear of it. */
function LatestMove({ game }: { game: Yahtzee }) {
  const { t } = useTranslation();
  const event = useEvents(game.id, game.version, 1).data?.items[0];
  return (
    <div className="latest-move" role="status">
      {event && describeEvent(event, game, t)}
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
