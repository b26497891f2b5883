import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Select, TextField } from "../ui/fields";

const CODES = {
  "best-of-3": "SET3-S:6/TB7",
  "best-of-5": "SET5-S:6/TB7",
  "one-set": "SET1-S:6/TB7",
  "best-of-3-tb10": "SET3-S:6/TB7-F:TB10",
  doubles: "SET3-S:6NOAD/TB7-F:TB10",
  "grand-slam-3": "SET3-S:6/TB7-F:6/TB10",
  "grand-slam-5": "SET5-S:6/TB7-F:6/TB10",
  fast4: "SET3-S:4NOAD/TB5NOAD@3",
  "pro-set": "SET1-S:8/TB7",
  "match-tiebreak": "SET1-S:TB10",
  game: "GAME",
};
export const NAMED = Object.keys(CODES) as (keyof typeof CODES)[];

/** A format's name, or its code if it has none. */
export const formatNamed = (code: string) => NAMED.find((name) => CODES[name] === code) ?? code;

type Props = { value: string; onChange: (format: string) => void; error?: Error };

export function FormatField({ value, onChange, error }: Props) {
  const { t } = useTranslation();
  const [custom, setCustom] = useState(!NAMED.some((name) => name === value));
  return (
    <>
      <Select
        label={t("tennis.new.format")}
        value={custom ? "" : value}
        options={[
          ...NAMED.map((name) => [name, t(`tennis.formats.${name}`)] as const),
          ["", t("tennis.formats.custom")],
        ]}
        onChange={(name) => {
          setCustom(!name);
          onChange(name);
        }}
      />
      {custom && (
        <TextField
          label={t("tennis.new.code")}
          placeholder="SET3-S:6/TB7-F:TB10"
          autoCapitalize="characters"
          required
          value={value}
          onChange={onChange}
          error={error}
        />
      )}
    </>
  );
}
