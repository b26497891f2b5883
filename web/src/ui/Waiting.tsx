import { useTranslation } from "react-i18next";
import { Refusal } from "./Refusal";

type Props = { query: { error: Error | null; refetch: () => unknown }; note?: string };

/** What stands in for data that has not come. */
export function Waiting({ query, note }: Props) {
  const { t } = useTranslation();
  if (!query.error) {
    return (
      <p className="muted late" role="status">
        {note ?? t("loading")}
      </p>
    );
  }
  return (
    <div className="stack">
      <Refusal error={query.error} />
      <button type="button" onClick={() => query.refetch()}>
        {t("retry")}
      </button>
    </div>
  );
}
