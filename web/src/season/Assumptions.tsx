import { useTranslation } from "react-i18next";
import { formatNamed, NAMED } from "../tennis/FormatField";
import { Select } from "../ui/fields";
import type { Report } from "./ImportReport";

const CHOICES = {
  view: ["first", "winner"],
  dates: ["day-first", "month-first"],
  format: NAMED,
  currency: ["EUR", "USD", "GBP", "CHF"],
  cents: ["units", "cents"],
};
/** The rejections that ask for an option. */
const ASKED: Record<string, string> = {
  wrong_winner: "view",
  ambiguous_date: "dates",
  may_be_cents: "cents",
};

type Option = keyof typeof CHOICES;
type Props = {
  report: Report;
  chosen: Record<Option, string>;
  change: (fields: Partial<Record<Option, string>>) => void;
};

/** What an import has assumed or could not tell, each with the way to say otherwise. */
export function Assumptions({ report: { assumptions = [], records }, chosen, change }: Props) {
  const { t } = useTranslation();
  const nameOf = (value: string) =>
    t([`season.import.choices.${value}`, `tennis.formats.${value}`], {
      defaultValue: value,
      nsSeparator: false,
    });
  const fitting = records.flatMap(({ params }) => (params?.fits ? [String(params.fits)] : []));
  return (Object.keys(CHOICES) as Option[]).map((option) => {
    const assumed = assumptions.filter((it) => it.option === option);
    const isAsked = records.some(
      ({ code, params }) => (params?.fits ? "format" : ASKED[code ?? ""]) === option,
    );
    if (!assumed.length && !isAsked && !chosen[option]) return null;
    const what = assumed.map(({ value }) => nameOf(formatNamed(value))).join("; ");
    const values = new Set([
      ...(option === "format" ? fitting : []),
      ...CHOICES[option],
      chosen[option],
    ]);
    return (
      <Select
        key={option}
        label={t(`season.import.${option}`)}
        value={chosen[option]}
        options={[
          [
            "",
            what
              ? t("season.import.assumes", { what })
              : t(chosen[option] ? "theme.auto" : "season.import.choose"),
          ],
          ...[...values].filter(Boolean).map((value) => [value, nameOf(value)] as const),
        ]}
        onChange={(value) => change({ [option]: value })}
      />
    );
  });
}
