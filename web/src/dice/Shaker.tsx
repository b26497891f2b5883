import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Game, Schemas, Shaker } from "../api/types";
import { once, openGame, sendCommand } from "../api/writes";
import { WithAccess } from "../app/WithAccess";
import { Page } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { PLACES } from "./Die";

export const LOWER_BOXES = [
  "three_of_a_kind",
  "four_of_a_kind",
  "full_house",
  "small_straight",
  "large_straight",
  "yahtzee",
  "chance",
] as const;

/** The first roll opens the game, so a visit alone stores nothing. */
function roll(game?: Game) {
  const command = { type: "roll" } as const;
  return game
    ? once((key) => sendCommand(game.id, command, key))
    : openGame({ kind: "dice", commands: [command] });
}

function RollButton({ game, onRolled }: { game?: Shaker; onRolled?: (game: Shaker) => void }) {
  const { t } = useTranslation();
  const rolling = useMutation({
    mutationFn: roll,
    onSuccess: (next) => onRolled?.(next as Shaker),
  });
  return (
    <>
      <button
        type="button"
        className="roll"
        aria-disabled={rolling.isPending}
        onClick={() => rolling.isPending || rolling.mutate(game)}
      >
        {t("dice.roll")}
      </button>
      <Refusal error={rolling.error} />
    </>
  );
}

export function ShakerPage() {
  const { t } = useTranslation();
  const [game, setGame] = useState<Shaker>();
  return (
    <Page title={t("kind.dice")} narrow>
      <WithAccess>
        <ShakerView state={game?.state}>
          <RollButton game={game} onRolled={setGame} />
        </ShakerView>
      </WithAccess>
      {game && <Link href={`/games/${game.id}/history`}>{t("game.history")}</Link>}
    </Page>
  );
}

export function ShakerGame({ game, mayScore }: { game: Shaker; mayScore: boolean }) {
  return <ShakerView state={game.state}>{mayScore && <RollButton game={game} />}</ShakerView>;
}

type ViewProps = { state?: Schemas["ShakerView"]; children?: ReactNode };

export function ShakerView({ state, children }: ViewProps) {
  const { t } = useTranslation();
  return (
    <div className="stack shaker">
      <div className="board tray">
        <ol className="dice" aria-label={t("nav.dice")} aria-live="polite" aria-atomic="true">
          {PLACES.map((place) => (
            <li key={`${state?.rolls}-${place}`} className={state?.rolls ? "die" : "die blank"}>
              {state?.dice[place]}
            </li>
          ))}
        </ol>
        {children}
      </div>
      <div className="panel">
        <table className="figures" aria-label={t("dice.outcomes")}>
          <tbody>
            {LOWER_BOXES.map((box) => (
              <tr key={box} className={state?.outcomes[box] ? "scores" : undefined}>
                <td>{t(`dice.box.${box}`)}</td>
                <td>{state?.outcomes[box] ?? 0}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
