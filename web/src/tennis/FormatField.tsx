import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Select, TextField } from "../ui/fields";

const NAMED = [
  "best-of-3",
  "best-of-5",
  "one-set",
  "best-of-3-tb10",
  "doubles",
  "grand-slam-3",
  "grand-slam-5",
  "fast4",
  "pro-set",
  "match-tiebreak",
  "game",
] as const;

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
