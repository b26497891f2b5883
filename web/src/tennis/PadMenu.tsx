import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { type Command, nameAt, type Schemas } from "../api/types";
import { SIDES } from "./wording";

type Props = { state: Schemas["MatchView"]; send: (command: Command) => void; onSwap: () => void };
type Choice = [label: string, command: Command];

const ENDINGS = ["ace", "winner", "forced_error", "unforced_error", "double_fault"] as const;
const PENALTIES = ["warning", "point", "game"] as const;
const FORFEITS = ["retire", "default", "walkover"] as const;

export function PadMenu({ state, send, onSwap }: Props) {
  const { t } = useTranslation();
  const menu = useRef<HTMLDetailsElement>(null);

  function close() {
    menu.current?.removeAttribute("open");
    menu.current?.querySelector("summary")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const button = ([label, command]: Choice) => (
    <button
      key={JSON.stringify(command)}
      type="button"
      onClick={() => {
        send(command);
        close();
      }}
    >
      {label}
    </button>
  );

  const group = (title: string, choices: Choice[]) => (
    <fieldset key={JSON.stringify(choices[0])}>
      <legend>{title}</legend>
      <div className="row">{choices.map(button)}</div>
    </fieldset>
  );

  const eachPlayer = (command: (side: number, partner: number) => Command) =>
    SIDES.flatMap((side) =>
      (state.sides[side - 1] ?? []).map(({ name }, at): Choice => [name, command(side, at + 1)]),
    );

  return (
    <details
      ref={menu}
      className="panel pad-menu"
      onToggle={({ currentTarget }) => currentTarget.open && currentTarget.scrollIntoView()}
    >
      <summary>{t("tennis.menu.more")}</summary>
      <div className="stack">
        {SIDES.map((winner) =>
          group(
            t("tennis.menu.pointBy", { name: nameAt(state.players, winner) }),
            ENDINGS.map((how) => [t(`tennis.how.${how}`), { type: "point", winner, how }]),
          ),
        )}
        {group(
          t("tennis.menu.server"),
          eachPlayer((side, player) => ({ type: "server", side, player })),
        )}
        {state.sides[0].length > 1 &&
          group(
            t("tennis.menu.receivers"),
            eachPlayer((side, deuce_court) => ({ type: "receivers", side, deuce_court })),
          )}
        {SIDES.map((side) =>
          group(t("tennis.menu.against", { name: nameAt(state.players, side) }), [
            ...PENALTIES.map(
              (penalty): Choice => [
                t(`tennis.menu.${penalty}`),
                { type: "penalty", side, penalty },
              ],
            ),
            ...FORFEITS.map((type): Choice => [t(`tennis.menu.${type}`), { type, side }]),
          ]),
        )}
        {group(t("tennis.match"), [
          [t("tennis.menu.suspend"), { type: "suspend" }],
          [t("tennis.menu.abandon"), { type: "abandon" }],
        ])}
        <button
          type="button"
          onClick={() => {
            onSwap();
            close();
          }}
        >
          {t("tennis.menu.swap")}
        </button>
        <p className="muted">{t("tennis.menu.keys")}</p>
      </div>
    </details>
  );
}
