import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useLive } from "../api/live";
import { useGame } from "../api/reads";
import { Connection } from "../app/Connection";
import { Refusal } from "../ui/Refusal";
import { Scoreboard, Stakes } from "./Scoreboard";

/** The scoreboard alone on a transparent page, as a browser source for streaming software. */
export function Overlay({ id }: { id: string }) {
  const { t } = useTranslation();
  const { data: game, error } = useGame(id);
  useLive(id);

  useEffect(() => {
    document.documentElement.classList.add("transparent");
    return () => document.documentElement.classList.remove("transparent");
  }, []);

  return (
    <main className="overlay">
      <h1 className="unseen">{t("share.overlay")}</h1>
      <Connection />
      {game?.kind === "tennis" ? (
        <>
          <div className="board">
            <Scoreboard state={game.state} />
          </div>
          <p className="chips">
            <Stakes state={game.state} />
          </p>
        </>
      ) : (
        <Refusal error={game ? t("tennis.overlayOnly") : error} />
      )}
    </main>
  );
}
