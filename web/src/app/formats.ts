import i18next from "i18next";

export const formatNumber = (value: number, options?: Intl.NumberFormatOptions) =>
  value.toLocaleString(i18next.language, options);

export const formatDecimal = (value: number) =>
  formatNumber(value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const formatSigned = (value: number) => formatNumber(value, { signDisplay: "exceptZero" });

/** An amount is decimal text, and has its currency's decimals. */
export function formatMoney(amount: string, currency: string, isSigned = false) {
  const decimals = amount.split(".")[1]?.length ?? 0;
  return formatNumber(Number(amount), {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    signDisplay: isSigned ? "exceptZero" : "auto",
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

/** An amount for a field, with the language's decimal mark. */
export const asTyped = (amount?: string | null) =>
  amount?.replace(".", formatNumber(0.5).charAt(1)) ?? "";

export const today = () => new Date().toLocaleDateString("sv");

export const formatDay = (day: string) => formatMoment(`${day}T12:00`, { dateStyle: "medium" });

export const formatPercent = (share: number, digits = 0) =>
  formatNumber(share, { style: "percent", minimumFractionDigits: digits });

export const formatList = (items: string[]) => new Intl.ListFormat(i18next.language).format(items);

export function formatMoment(iso: string | null, options: Intl.DateTimeFormatOptions) {
  return iso ? new Date(iso).toLocaleString(i18next.language, options) : "";
}

/** `best_of` reads "Best of". */
export const wordsOf = (name: string) =>
  name.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());
