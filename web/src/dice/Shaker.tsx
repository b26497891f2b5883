import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { api, bodyOf, isRefusal } from "../api/client";
import { checkAccess } from "../api/credentials";
import { useAccess } from "../api/reads";
import type { Schemas, Shaker } from "../api/types";
import { openGame, sendCommand, useWrite, type Writing } from "../api/writes";
import { PersistedValue, useSharedValue } from "../app/sharedValues";
import { Page, Working } from "../ui/Page";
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

const ROLL = { type: "roll" } as const;

type Shown = Pick<Schemas["ShakerView"], "dice" | "rolls" | "outcomes">;

/** This browser's shaker, and its latest roll, stored or not. */
const own = new PersistedValue<{ id?: string; shown?: Shown }>("shaker", {});

/** The first roll opens the game, so a visit alone stores nothing. One that is gone is replaced. */
async function rollAndStore(key: string) {
  const { id } = own.get();
  const open = () => openGame({ kind: "dice", commands: [ROLL] }, key);
  const game = await (id ? sendCommand(id, ROLL, key) : open()).catch((error) => {
    if (id && isRefusal(error) && ![401, 403].includes(error.status)) return open();
    throw error;
  });
  own.set({ id: game.id, shown: (game as Shaker).state });
}

async function rollOnly() {
  const rolled = await bodyOf(api.GET("/api/v1/dice/roll"));
  own.set({ ...own.get(), shown: { ...rolled, rolls: (own.get().shown?.rolls ?? 0) + 1 } });
}

function RollButton({ rolling, onRoll }: { rolling: Writing; onRoll: () => void }) {
  const { t } = useTranslation();
  return (
    <>
      <button type="button" className="roll" aria-disabled={rolling.busy} onClick={onRoll}>
        {t("dice.roll")}
      </button>
      {rolling.busy && <Working>{t("dice.rolling")}</Working>}
      <Refusal error={rolling.error} />
    </>
  );
}

export function ShakerPage() {
  const { t } = useTranslation();
  const [{ id, shown }, access] = [useSharedValue(own), useAccess()];
  const rolling = useWrite("shaker", async (_: typeof ROLL, key) => {
    const { allowed } = access.data ?? (await checkAccess());
    await (allowed ? rollAndStore(key) : rollOnly());
  });
  return (
    <Page title={t("kind.dice")} narrow>
      <ShakerView state={shown}>
        <RollButton rolling={rolling} onRoll={() => rolling.write(ROLL)} />
        {access.data && !access.data.allowed && <p className="aside">{t("dice.notStored")}</p>}
      </ShakerView>
      {id && access.data?.allowed && <Link href={`/games/${id}/history`}>{t("game.history")}</Link>}
    </Page>
  );
}

export function ShakerGame({ game, mayScore }: { game: Shaker; mayScore: boolean }) {
  const rolling = useWrite(`shaker:${game.id}`, async (_: typeof ROLL, key) => {
    const { state } = (await sendCommand(game.id, ROLL, key)) as Shaker;
    if (own.get().id === game.id) own.set({ id: game.id, shown: state });
  });
  return (
    <ShakerView state={game.state}>
      {mayScore && <RollButton rolling={rolling} onRoll={() => rolling.write(ROLL)} />}
    </ShakerView>
  );
}

type ViewProps = { state?: Shown; children?: ReactNode };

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
