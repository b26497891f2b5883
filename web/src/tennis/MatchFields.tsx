/** The fields that a match to be scored and a result have in common. */

import type { TFunction } from "i18next";
import { useId } from "react";
import { useTranslation } from "react-i18next";
import { HasFixtures } from "../app/lazily";
import { NameField, useLineUp } from "../players/NameField";
import { roundName, speltAsBefore, useCompetitions } from "../season/competitions";
import { Segments, TextField } from "../ui/fields";
import { SIDES } from "./wording";

const ROUNDS = ["RR", "R32", "R16", "QF", "SF", "F"];

export const NO_MATCH = {
  perSide: 1,
  names: {} as Record<string, string>,
  format: "best-of-3",
  competition: "",
  group: "",
  round: "",
};
export const MATCH_FIELDS = [
  ..."0.0 0.1 1.0 1.1".split(" ").map((at) => `players.${at}`),
  "format",
  "competition",
  "group",
  "round",
];

type Draft = typeof NO_MATCH;
type Props = {
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
  errors: Record<string, Error | undefined>;
};

export function sidesOf({ perSide, names }: Draft, t: TFunction) {
  return SIDES.map((side) =>
    [1, 2].slice(0, perSide).map((partner) => {
      const place = `players.${side - 1}.${partner - 1}`;
      const label = t("players.numbered", { number: (side - 1) * perSide + partner });
      return { place, label, name: names[place]?.trim() || label };
    }),
  );
}

export const sideNames = (draft: Draft, t: TFunction) =>
  sidesOf(draft, t).map((side) => side.map(({ name }) => name).join(" / "));

/** What it returns gives nothing if the user would rather mend the names. */
export function useMatchOpening(draft: Draft) {
  const [{ t }, lineUp] = [useTranslation(), useLineUp()];
  return async () => {
    const players = await lineUp(sidesOf(draft, t).flatMap((side) => side.map(({ name }) => name)));
    return (
      players && {
        kind: "tennis" as const,
        players: [players.slice(0, draft.perSide), players.slice(draft.perSide)],
        format: draft.format,
        competition: await speltAsBefore(draft.competition),
        group: draft.group.trim() || null,
        round: draft.round.trim() || null,
      }
    );
  };
}

export function SideFields({ draft, change, errors, required }: Props & { required?: boolean }) {
  const { t } = useTranslation();
  return (
    <>
      <Segments
        label={t("tennis.match")}
        bare
        value={draft.perSide}
        options={[
          [1, t("tennis.new.singles")],
          [2, t("tennis.new.doubles")],
        ]}
        onChange={(perSide) => change({ perSide })}
      />
      <div className="pair">
        {SIDES.map((side) => (
          <div key={side} className="stack">
            {sidesOf(draft, t)[side - 1]?.map(({ place, label }) => (
              <NameField
                key={place}
                label={label}
                placeholder={t("name")}
                required={required}
                value={draft.names[place] ?? ""}
                onChange={(name) => change({ names: { ...draft.names, [place]: name } })}
                error={errors[place]}
              />
            ))}
          </div>
        ))}
      </div>
    </>
  );
}

export function CompetitionFields({ draft, change, errors }: Props) {
  const { t } = useTranslation();
  const [id, competitions] = [useId(), useCompetitions().data ?? []];
  const field = (name: "competition" | "group" | "round", suggestions: string[]) => (
    <div>
      <TextField
        label={t(`season.${name}`)}
        list={id + name}
        value={draft[name]}
        onChange={(text) => change({ [name]: text })}
        error={errors[name]}
      />
      <datalist id={id + name}>
        {suggestions.map((value) => (
          <option key={value} value={value}>
            {name === "round" && roundName(value, t)}
          </option>
        ))}
      </datalist>
    </div>
  );
  return (
    <>
      {field("competition", competitions)}
      {draft.competition && <HasFixtures name={draft.competition} />}
      <div className="pair">
        {field("group", [])}
        {field("round", ROUNDS)}
      </div>
    </>
  );
}
