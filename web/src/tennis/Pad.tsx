import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { cutOff } from "../api/client";
import type { Command, Match } from "../api/types";
import { useDraft } from "../app/drafts";
import { keepPageForOffline } from "../app/offline";
import { useSharedValue } from "../app/sharedValues";
import { PadMenu } from "./PadMenu";
import { MatchView } from "./Scoreboard";
import { Unsent } from "./Unsent";
import { usePad } from "./usePad";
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
  const { state, isUnconfirmed, isUnknown, takenBack, may, send } = usePad(match);
  const [{ swapped }, change] = useDraft(`pad:${match.id}`, { swapped: false });
  const [isMenuOpen, setMenuOpen] = useState(false);
  const offline = useSharedValue(cutOff) ? t("game.reconnecting") : undefined;

  useEffect(() => void keepPageForOffline().catch(() => {}), []);

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const command = SHORTCUTS[event.key.toLowerCase()];
      const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
      if (command && !modified && !isMenuOpen && !(event.target instanceof HTMLSelectElement))
        send(command);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const sends = (command: Command) => ({ disabled: !may(command), onClick: () => send(command) });
  return (
    <div className="pad">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: on a small screen it scrolls, also by keyboard */}
      <section className="pad-news" aria-label={t("game.watch")} tabIndex={0}>
        <MatchView
          state={state}
          isTight
          caveat={
            isUnconfirmed
              ? t(isUnknown ? "tennis.unsent.unknown" : "tennis.unsent.unconfirmed")
              : offline
          }
        />
        <Unsent match={match} takenBack={takenBack} isLate={isUnconfirmed} />
      </section>
      <div className={state.sides[0].length > 1 ? "point-buttons doubles" : "point-buttons"}>
        {(swapped ? [...SIDES].reverse() : SIDES).map((side) => (
          <button
            key={side}
            type="button"
            className={`side-${side}`}
            aria-keyshortcuts={String(side)}
            {...sends({ type: "point", winner: side })}
          >
            <small>{t("tennis.point")}</small>{" "}
            <span className="name">{state.players[side - 1]}</span>
          </button>
        ))}
      </div>
      <div className="pad-row">
        <button type="button" aria-keyshortcuts="u" {...sends({ type: "undo" })}>
          {t("undo")}
        </button>
        {state.status === "suspended" ? (
          <button type="button" className="primary" {...sends({ type: "resume" })}>
            {t("tennis.menu.resume")}
          </button>
        ) : (
          <button type="button" aria-keyshortcuts="f" {...sends({ type: "fault" })}>
            {t("tennis.fault")}
          </button>
        )}
        <button
          type="button"
          disabled={!may({ type: "abandon" })}
          onClick={() => setMenuOpen(true)}
        >
          {t("tennis.menu.more")}
        </button>
      </div>
      {isMenuOpen && (
        <PadMenu
          state={state}
          may={may}
          send={send}
          onSwap={() => change({ swapped: !swapped })}
          onClose={() => setMenuOpen(false)}
        />
      )}
    </div>
  );
}
