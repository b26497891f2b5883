import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "wouter";
import { useGameAt } from "../api/reads";
import type { Game } from "../api/types";
import { kindOf } from "../kinds";
import { Segments } from "../ui/fields";
import { Refusal } from "../ui/Refusal";
import { EventList } from "./EventList";

const STEP_MS = 900;
const SPEEDS = [1, 4, 16];

export function History({ game }: { game: Game }) {
  const { t } = useTranslation();
  const [search] = useSearchParams();
  const [wantsPlay, setWantsPlay] = useState(search.has("play"));
  const [speed, setSpeed] = useState(1);
  // Unset at the end, so that the view goes on following the game.
  const [rewoundTo, setRewoundTo] = useState(wantsPlay ? 1 : Number(search.get("at")) || undefined);
  const latest = Math.max(game.version, 1);
  const at = Math.min(rewoundTo ?? latest, latest);
  const past = useGameAt(game.id, at);
  const playing = wantsPlay && at < latest;
  const arrived = past.data?.version === at;

  useEffect(() => {
    if (!playing || !arrived) return;
    const timer = setTimeout(() => setRewoundTo(at + 1), STEP_MS / speed);
    return () => clearTimeout(timer);
  }, [playing, arrived, at, speed]);

  function goTo(version: number) {
    setWantsPlay(false);
    setRewoundTo(version < latest ? Math.max(version, 1) : undefined);
  }

  function togglePlay() {
    if (at === latest) setRewoundTo(1);
    setWantsPlay(!playing);
  }

  const { Past } = kindOf(past.data ?? game);
  const position = t("history.position", { at, latest });
  return (
    <div className="columns lopsided">
      <div className="stack">
        <div className="panel">
          <input
            type="range"
            aria-label={t("history.rewind")}
            aria-valuetext={position}
            min={1}
            max={latest}
            value={at}
            onChange={(event) => goTo(event.target.valueAsNumber)}
          />
          <div className="row transport" data-repeats>
            <button type="button" aria-label={t("history.back")} onClick={() => goTo(at - 1)}>
              ‹
            </button>
            <button type="button" className="primary" onClick={togglePlay}>
              {playing ? t("history.pause") : t("history.play")}
            </button>
            <button type="button" aria-label={t("history.forward")} onClick={() => goTo(at + 1)}>
              ›
            </button>
            <span className="muted">{position}</span>
            <Segments
              label={t("history.speed")}
              bare
              value={speed}
              options={SPEEDS.map((times) => [times, `${times}×`])}
              onChange={setSpeed}
            />
          </div>
          <Refusal error={past.error} />
        </div>
        {past.data && <Past game={past.data} latest={game} />}
      </div>
      <EventList game={game} at={at} hideLater={playing} onPick={goTo} />
    </div>
  );
}
