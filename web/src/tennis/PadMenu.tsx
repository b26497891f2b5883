import { useTranslation } from "react-i18next";
import { type Command, nameAt, type Schemas } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { SIDES } from "./wording";

type Props = {
  state: Schemas["MatchView"];
  may: (command: Command) => boolean;
  send: (command: Command) => void;
  onSwap: () => void;
  onClose: () => void;
};
type Choice = [label: string, command: Command];

const ENDINGS = ["ace", "winner", "forced_error", "unforced_error", "double_fault"] as const;
const PENALTIES = ["warning", "point", "game"] as const;
const FORFEITS = ["retire", "default", "walkover"] as const;

export function PadMenu({ state, may, send, onSwap, onClose }: Props) {
  const { t } = useTranslation();

  const button = ([label, command]: Choice) => (
    <button
      key={JSON.stringify(command)}
      type="button"
      onClick={() => {
        send(command);
        onClose();
      }}
    >
      {label}
    </button>
  );

  function group(title: string, choices: Choice[]) {
    const allowed = choices.filter(([, command]) => may(command));
    if (!allowed.length) return null;
    return (
      <fieldset key={JSON.stringify(choices[0])}>
        <legend>{title}</legend>
        <div className="row">{allowed.map(button)}</div>
      </fieldset>
    );
  }

  const eachPlayer = (command: (side: number, partner: number) => Command) =>
    SIDES.flatMap((side) =>
      (state.sides[side - 1] ?? []).map(({ name }, at): Choice => [name, command(side, at + 1)]),
    );

  return (
    <Dialog label={t("tennis.menu.more")} onClose={onClose}>
      <div className="row spread">
        <h2>{t("tennis.menu.more")}</h2>
        <button type="button" onClick={onClose}>
          {t("close")}
        </button>
      </div>
      <div className="stack pad-menu">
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
            onClose();
          }}
        >
          {t("tennis.menu.swap")}
        </button>
        <p className="muted">{t("tennis.menu.keys")}</p>
      </div>
    </Dialog>
  );
}
