import { useTranslation } from "react-i18next";
import { Problem } from "../api/client";

export type Trouble = Error | string | null | undefined;

/** The service words its refusals in English, whatever the page's language. */
export function Refusal({ error, id }: { error: Trouble; id?: string }) {
  const { t } = useTranslation();
  if (!error) return null;
  const fromService = error instanceof Problem;
  return (
    <p id={id} className="refusal" role="alert" lang={fromService ? "en" : undefined}>
      {fromService ? error.message : typeof error === "string" ? error : t("unreachable")}
    </p>
  );
}
