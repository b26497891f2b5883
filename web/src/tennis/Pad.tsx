import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { cutOff } from "../api/client";
import { useQueue } from "../api/outbox";
import type { Command, Match } from "../api/types";
import { useDraft } from "../app/drafts";
import { keepPageForOffline } from "../app/offline";
import { useSharedValue } from "../app/sharedValues";
import { Unsent } from "../app/Unsent";
import { PadMenu } from "./PadMenu";
import { MatchView } from "./Scoreboard";
import { usePad } from "./usePad";
import { SIDES, shortSides } from "./wording";
import "./pad.css";

const SHORTCUTS: Record<string, Command> = {
  "1": { type: "point", winner: 1 },
  "2": { type: "point", winner: 2 },
  f: { type: "fault" },
  u: { type: "undo" },
};

export function Pad({ match }: { match: Match }) {
  const { t } = useTranslation();
  const { state, caveat, takenBack, may, send } = usePad(match);
  const [{ swapped }, change] = useDraft(`pad:${match.id}`, { swapped: false });
  const [isMenuOpen, setMenuOpen] = useState(false);
  const { hold } = useQueue(match.id);
  const offline = useSharedValue(cutOff) ? t("game.reconnecting") : undefined;

  useEffect(() => void (offline || keepPageForOffline().catch(() => {})), [offline]);

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const command = SHORTCUTS[event.key.toLowerCase()];
      const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
      const isElsewhere = (event.target as Element).closest("select, [aria-modal]");
      if (command && !modified && !isMenuOpen && !isElsewhere) send(command);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const isDoubles = state.sides[0].length > 1;
  const buttonNames = isDoubles ? shortSides(state, 14) : state.players;
  const sends = (command: Command) => ({ disabled: !may(command), onClick: () => send(command) });
  return (
    <div className="pad">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: on a small screen it scrolls, also by keyboard */}
      <section className="pad-news" aria-label={t("game.watch")} tabIndex={0}>
        <MatchView state={state} isTight caveat={caveat ?? offline} />
        <div className="pad-notes">
          <p className="taken-back" role="status">
            {takenBack && !hold && t("takenBack", { what: takenBack })}
          </p>
          {(caveat || hold) && <Unsent name={match.id} />}
        </div>
      </section>
      <div className={isDoubles ? "point-buttons doubles" : "point-buttons"}>
        {(swapped ? [...SIDES].reverse() : SIDES).map((side) => (
          <button
            key={side}
            type="button"
            className={`side-${side}`}
            aria-keyshortcuts={String(side)}
            {...sends({ type: "point", winner: side })}
          >
            <small>{t("tennis.point")}</small> <span className="name">{buttonNames[side - 1]}</span>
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
