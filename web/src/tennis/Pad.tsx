import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Command, Match } from "../api/types";
import { tap } from "./outbox";
import { PadMenu } from "./PadMenu";
import { MatchView } from "./Scoreboard";
import { Unsent } from "./Unsent";
import { SIDES } from "./wording";
import "./pad.css";

const SHORTCUTS: Record<string, Command> = {
  "1": { type: "point", winner: 1 },
  "2": { type: "point", winner: 2 },
  f: { type: "fault" },
  u: { type: "undo" },
};

export function Pad({ match }: { match: Match }) {
  const { t } = useTranslation();
  const [swapped, setSwapped] = useState(false);
  const { id, state, finished } = match;
  const suspended = state.status === "suspended";
  const stopped = finished || suspended;

  function send(command: Command) {
    navigator.vibrate?.(12);
    tap(id, command);
  }

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const command = SHORTCUTS[event.key];
      const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
      if (command && !modified && !(event.target instanceof HTMLSelectElement)) tap(id, command);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [id]);

  return (
    <>
      <div className="pad">
        <MatchView state={state} />
        <Unsent match={match} />
        <div className="point-buttons">
          {(swapped ? [...SIDES].reverse() : SIDES).map((side) => (
            <button
              key={side}
              type="button"
              className={`side-${side}`}
              disabled={stopped}
              aria-keyshortcuts={String(side)}
              onClick={() => send({ type: "point", winner: side })}
            >
              <small>{t("tennis.point")}</small> <span>{state.players[side - 1]}</span>
            </button>
          ))}
        </div>
        <div className="pad-row">
          <button type="button" aria-keyshortcuts="u" onClick={() => send({ type: "undo" })}>
            {t("undo")}
          </button>
          {suspended ? (
            <button type="button" className="primary" onClick={() => send({ type: "resume" })}>
              {t("tennis.menu.resume")}
            </button>
          ) : (
            <button
              type="button"
              disabled={finished}
              aria-keyshortcuts="f"
              onClick={() => send({ type: "fault" })}
            >
              {t("tennis.fault")}
            </button>
          )}
        </div>
      </div>
      {!finished && <PadMenu state={state} send={send} onSwap={() => setSwapped(!swapped)} />}
    </>
  );
}
