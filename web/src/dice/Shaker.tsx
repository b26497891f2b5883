import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { api, bodyOf, isRefusal } from "../api/client";
import { useLive } from "../api/live";
import { useAccess, useGame } from "../api/reads";
import type { Schemas, Shaker } from "../api/types";
import { opening, useWrite, type Writing } from "../api/writes";
import { PersistedValue, useSharedValue } from "../app/sharedValues";
import { Page, Working } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { Waiting } from "../ui/Waiting";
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

/** This browser's shaker. */
const own = new PersistedValue<{ id?: string }>("shaker", {});

type ButtonProps = { rolling: Pick<Writing, "busy" | "error">; onRoll: () => void };

function RollButton({ rolling, onRoll }: ButtonProps) {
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
  const [{ id }, access] = [useSharedValue(own), useAccess()];
  const shaker = id ? <OwnShaker key={id} id={id} /> : <NewShaker />;
  return (
    <Page title={t("kind.dice")} narrow>
      {!access.data ? <Waiting query={access} /> : access.data.allowed ? shaker : <UnstoredRolls />}
    </Page>
  );
}

/** The first roll opens the game, so a visit alone stores nothing. */
function NewShaker() {
  const { t } = useTranslation();
  const rolling = useWrite<Shaker>("shaker", { onStored: ({ id }) => own.set({ id }) });
  const roll = () => rolling.write(opening({ kind: "dice", commands: [ROLL] }), t("start.dice"));
  return (
    <ShakerView>
      <RollButton rolling={rolling} onRoll={roll} />
    </ShakerView>
  );
}

/** It shows the game as it is stored. One that is gone or void is replaced. */
function OwnShaker({ id }: { id: string }) {
  const [{ t }, query] = [useTranslation(), useGame(id)];
  useLive(id);
  if (isRefusal(query.error) || query.data?.voided) return <NewShaker />;
  if (!query.data) return <Waiting query={query} />;
  return (
    <>
      <ShakerGame game={query.data as Shaker} mayScore />
      <Link href={`/games/${id}/history`}>{t("game.history")}</Link>
    </>
  );
}

function UnstoredRolls() {
  const { t } = useTranslation();
  const rolling = useMutation({ mutationFn: () => bodyOf(api.GET("/api/v1/dice/roll")) });
  const { data, submittedAt, isPending: busy, error } = rolling;
  return (
    <ShakerView state={data && { ...data, rolls: submittedAt }}>
      <RollButton rolling={{ busy, error: error ?? undefined }} onRoll={() => rolling.mutate()} />
      <p className="aside">{t("dice.notStored")}</p>
    </ShakerView>
  );
}

/** A roll owes nothing to the one before, so it expects no version. */
export function ShakerGame({ game, mayScore }: { game: Shaker; mayScore: boolean }) {
  const [{ t }, rolling] = [useTranslation(), useWrite(`shaker:${game.id}`, {}, game.id)];
  const roll = () => rolling.write({ command: ROLL }, t("start.dice"));
  return (
    <ShakerView state={game.state}>
      {mayScore && <RollButton rolling={rolling} onRoll={roll} />}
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
