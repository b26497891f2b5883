import { useTranslation } from "react-i18next";
import { Select, TextField } from "../ui/fields";

export const NO_RESULT = { result: "", retired: "" };

type Draft = typeof NO_RESULT;
type Props = {
  names: readonly string[];
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
  errors: Record<string, Error | undefined>;
};

/** Whoever gives up with no score, in a match that has not begun, did not play at all. */
export const writtenScore = (score: string, gaveUp: boolean, hasBegun = false) =>
  gaveUp && !hasBegun && !score.trim() ? "w/o" : score;

export function resultIn({ result, retired }: Draft, hasBegun = false) {
  const score = writtenScore(result, Boolean(retired), hasBegun);
  return { type: "result", score, retired: Number(retired) || null } as const;
}

export function ResultFields({ names, draft, change, errors }: Props) {
  const { t } = useTranslation();
  return (
    <>
      <TextField
        label={t("season.score", { name: names[0] })}
        placeholder="6-4 3-6 7-6(5)"
        required={!draft.retired}
        value={draft.result}
        onChange={(result) => change({ result })}
        error={errors.score}
      />
      <Select
        label={t("season.gaveUp")}
        value={draft.retired}
        options={[
          ["", t("season.nobody")],
          ...names.map((name, at) => [String(at + 1), name] as const),
        ]}
        onChange={(retired) => change({ retired })}
      />
    </>
  );
}
