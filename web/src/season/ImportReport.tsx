import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { Problem } from "../api/client";
import { formatNumber } from "../app/formats";
import { phraseOf } from "../ui/phrases";

const AT_ONCE = 50;
const STATUSES = ["imported", "duplicate", "rejected"] as const;

type Line = {
  line: number;
  status: (typeof STATUSES)[number];
  id?: string;
  reason?: string;
  note?: string;
  code?: string;
  params?: Record<string, unknown>;
};
export type Report = {
  records: Line[];
  assumed_encoding?: string;
  sheet?: string;
  other_sheets?: string[];
};

export function ImportReport({ report }: { report: Report }) {
  const { t } = useTranslation();
  const [panel, [most, setMost]] = [useRef<HTMLElement>(null), useState(AT_ONCE)];
  useEffect(() => void panel.current?.scrollIntoView(), []);
  const having = (status: Line["status"]) =>
    report.records.filter((record) => record.status === status);
  const [imported, duplicate, rejected] = STATUSES.map((status) =>
    formatNumber(having(status).length),
  );
  const told = [...having("rejected"), ...report.records.filter(({ note }) => note)];
  const stored = report.records.filter(({ id }) => id);
  return (
    <section ref={panel} className="panel">
      <h2>{t("season.import.report")}</h2>
      <p role="status">{t("season.import.counts", { imported, duplicate, rejected })}</p>
      {report.other_sheets && (
        <p className="notice">
          {t("season.import.sheetRead", {
            sheet: report.sheet,
            others: report.other_sheets.join(", "),
          })}
        </p>
      )}
      {report.assumed_encoding && (
        <p className="notice">
          {t("season.import.assumed", { encoding: report.assumed_encoding })}
        </p>
      )}
      <ul className="stack lines">
        {told.slice(0, most).map(({ line, status, reason, note, code, params }) => (
          <li key={`${line} ${status}`} className={reason ? "refusal" : "notice"}>
            <strong>{t("season.import.line", { line })}</strong>{" "}
            {phraseOf(new Problem(422, reason ?? note ?? "", code, params), t)}
          </li>
        ))}
      </ul>
      {told.length > most && (
        <button type="button" onClick={() => setMost(most + AT_ONCE)}>
          {t("showMore")}
        </button>
      )}
      {stored.length > 0 && (
        <Link href={stored.length === 1 ? `/games/${stored[0]?.id}` : "/"}>
          {t("season.import.show")}
        </Link>
      )}
    </section>
  );
}
