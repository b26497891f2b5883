/** How a competition's games are played, what they are worth, and how its tables are ordered. */

import { useTranslation } from "react-i18next";
import { kindOf } from "../kinds";
import { FormatField } from "../tennis/FormatField";
import { Checkbox, Select, TextField } from "../ui/fields";
import { countsOf, type Draft, ORDERS, POINTS, stepsOf } from "./plan";
import { stepName } from "./wording";

type Props = { draft: Draft; change: (fields: Partial<Draft>) => void };

export function RulesFields({ draft, change }: Props) {
  const [{ t }, { competes }] = [useTranslation(), kindOf(draft)];
  return (
    <>
      {competes?.choice === "format" && (
        <FormatField value={draft.format} onChange={(format) => change({ format })} />
      )}
      {competes?.choice === "realDice" && (
        <Checkbox
          label={t("competition.realDice")}
          value={draft.realDice}
          onChange={(realDice) => change({ realDice })}
        />
      )}
      {draft.shape !== "knockout" && <Points {...{ draft, change }} />}
      {draft.shape !== "knockout" && competes && <Order {...{ draft, change }} />}
    </>
  );
}

/** The name of the preset that a value is, if it is one. */
const presetOf = <Name extends string>(presets: Record<Name, unknown>, value: unknown) =>
  (Object.keys(presets) as Name[]).find(
    (name) => JSON.stringify(presets[name]) === JSON.stringify(value),
  );

function Points({ draft: { points, kind }, change }: Props) {
  const { t } = useTranslation();
  const hasSets = countsOf(kind).includes("sets");
  const presets = hasSets
    ? (["wins", "closeLoss", "playing", "sets"] as const)
    : (["wins", "draws", "playing"] as const);
  const fields = hasSets
    ? (["win", "loss", "closeLoss", "eachSet", "walkover"] as const)
    : (["win", "draw", "loss", "walkover"] as const);
  const preset = presetOf(POINTS, points);
  return (
    <div>
      <Select
        label={t("competition.steps.points")}
        value={preset ?? "own"}
        options={[...presets, ...(preset ? [] : ["own" as const])].map((name) => [
          name,
          t(`competition.pointPresets.${name}`),
        ])}
        onChange={(name) => name !== "own" && change({ points: POINTS[name] })}
      />
      <details>
        <summary>{t("competition.pointPresets.own")}</summary>
        <div className="pair">
          {fields.map((name) => (
            <TextField
              key={name}
              label={t(`competition.pointsFor.${name}`)}
              inputMode="decimal"
              pattern="-?\d+([.,]\d+)?"
              value={points[name]}
              onChange={(text) => change({ points: { ...points, [name]: text } })}
            />
          ))}
        </div>
      </details>
    </div>
  );
}

function Order({ draft, change }: Props) {
  const { t } = useTranslation();
  const [steps, preset] = [stepsOf(draft).filter(Boolean), presetOf(ORDERS, draft.order)];
  const ofCounts = countsOf(draft.kind).flatMap((count) => [count, `${count}_difference`]);
  const known = ["points", "wins", "played", "meeting", ...ofCounts];
  const places = [...steps, ""].slice(0, known.length).map((step, at) => ({ step, place: at + 1 }));
  return (
    <div>
      <Select
        label={t("competition.order")}
        value={preset ?? "own"}
        options={(
          ["shares", "differences", "tour", ...(preset ? [] : ["own" as const])] as const
        ).map((name) => [name, t(`competition.orderPresets.${name}`)])}
        onChange={(name) => name !== "own" && change({ order: ORDERS[name] })}
      />
      <details>
        <summary>{t("competition.orderPresets.own")}</summary>
        <div className="pair">
          {places.map(({ step, place }) => (
            <Select
              key={place}
              label={t("competition.step", { place })}
              value={step}
              options={[["", ""], ...known.map((it) => [it, stepName(it, t)] as const)]}
              onChange={(chosen) =>
                change({
                  order: places
                    .map((it) => (it.place === place ? chosen : it.step))
                    .filter(Boolean),
                })
              }
            />
          ))}
        </div>
      </details>
    </div>
  );
}
