import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { Problem } from "../api/client";
import { job } from "../api/sending";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { formatNumber } from "../app/formats";
import { confirmed } from "../ui/Confirmation";
import { phraseOf } from "../ui/phrases";
import { Refusal } from "../ui/Refusal";

const AT_ONCE = 50;
const STATUSES = ["imported", "duplicate", "rejected", "different", "updated"] as const;

type Line = {
  line: number;
  status: (typeof STATUSES)[number];
  id?: string;
  summary?: string;
  reason?: string;
  note?: string;
  code?: string;
  params?: Record<string, unknown>;
};
type Newcomer = { name: string; close_to?: string };
export type Report = {
  records: Line[];
  id?: string;
  assumptions?: { option: string; value: string }[];
  new_players?: Newcomer[];
  new_competitions?: Newcomer[];
  assumed_encoding?: string;
  sheet?: string;
  other_sheets?: string[];
};

const DIFFERS = ["result_differs", "details_differ", "stored_off_fixture"];

export const differing = ({ records }: Report) =>
  records.filter(({ code }) => DIFFERS.includes(code ?? "")).length;

type Props = { report: Report; isPreview?: boolean; children?: ReactNode };

export function ImportReport({ report, isPreview, children }: Props) {
  const { t } = useTranslation();
  const [panel, [most, setMost]] = [useRef<HTMLElement>(null), useState(AT_ONCE)];
  useEffect(() => void panel.current?.scrollIntoView(), []);
  const having = (status: Line["status"]) =>
    report.records.filter((record) => record.status === status);
  const [imported, duplicate, rejected, different, updated] = STATUSES.map((status) =>
    formatNumber(having(status).length),
  );
  // The view of the scores is among the assumptions, and is not told line by line.
  const noted = report.records.filter(({ note, code }) => note && code !== "winners_view");
  const told = [...having("rejected"), ...noted];
  const stored = report.records.filter(({ id }) => id);
  return (
    <section ref={panel} className="panel">
      <h2>{t(isPreview ? "season.import.preview" : "season.import.report")}</h2>
      <p role="status">
        {t(isPreview ? "season.import.foreseen" : "season.import.counts", {
          imported,
          duplicate,
          rejected,
        })}{" "}
        {having("different").length > 0 && t("season.import.different", { different })}{" "}
        {having("updated").length > 0 && t("season.import.updated", { updated })}
      </p>
      <Newcomers what="competitions" all={report.new_competitions} />
      <Newcomers what="players" all={report.new_players} />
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
      {isPreview && having("imported").length > 0 && (
        <details>
          <summary>{t("season.import.asRead")}</summary>
          {having("imported")
            .slice(0, AT_ONCE)
            .map(({ line, summary }) => (
              <p key={line}>
                {t("season.import.line", { line })} <span lang="en">{summary}</span>
              </p>
            ))}
        </details>
      )}
      {children}
      {!isPreview && stored.length > 0 && (
        <Link href={stored.length === 1 ? `/games/${stored[0]?.id}` : "/"}>
          {t("season.import.show")}
        </Link>
      )}
    </section>
  );
}

function Newcomers({ what, all = [] }: { what: "players" | "competitions"; all?: Newcomer[] }) {
  const { t } = useTranslation();
  const names =
    all
      .slice(0, AT_ONCE)
      .map(({ name }) => name)
      .join(", ") + (all.length > AT_ONCE ? ", …" : "");
  return (
    <>
      {names && <p>{t(`season.import.new.${what}`, { names })}</p>}
      {all
        .filter(({ close_to }) => close_to)
        .map(({ name, close_to }) => (
          <p key={name} className="notice">
            {t("season.import.closeTo", { name, other: close_to })}
          </p>
        ))}
    </>
  );
}

type TakenBack = {
  voided: number;
  restored: number;
  left: string[];
  voided_though_changed: string[];
};

export function TakeBack({ id }: { id: string }) {
  const { t } = useTranslation();
  const [{ done }, note] = useDraft<{ done?: TakenBack }>(`taken back:${id}`, {});
  const taking = useWrite<TakenBack>(`take back:${id}`, { onStored: (done) => note({ done }) });

  async function takeBack() {
    if (await confirmed(t("season.import.takeBackQuestion"), t("season.import.takeBack")))
      taking.write(job({ type: "take_back", id }), t("season.import.takeBack"));
  }

  if (done)
    return (
      <p className="notice" role="status">
        {t("season.import.takenBack", { ...done, left: done.left.length })}{" "}
        {done.voided_though_changed.length > 0 &&
          t("season.import.changedSince", { changed: done.voided_though_changed.length })}
      </p>
    );
  return (
    <>
      <button type="button" aria-disabled={taking.busy} onClick={takeBack}>
        {t("season.import.takeBack")}
      </button>
      <Refusal error={taking.error} />
    </>
  );
}
