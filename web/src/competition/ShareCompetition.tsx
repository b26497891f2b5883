import { useTranslation } from "react-i18next";
import { useOrigin, useReadsAll } from "../api/reads";
import { CopyField, Files, OnlyHere, QrCode, useWatchKey } from "../game/Share";
import { Download } from "../ui/Download";
import { Panel } from "../ui/Page";
import { type Competition, pathOf } from "./data";

export function ShareCompetition({ now, isHost }: { now: Competition; isHost: boolean }) {
  const { t, i18n } = useTranslation();
  const address = useOrigin() + pathOf(now.id);
  const [{ fragment, note }, readsAll] = [
    useWatchKey("competitions", now.id, isHost),
    useReadsAll(),
  ];
  const title = now.name.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const frame = `<iframe src="${address}/embed?lang=${i18n.language}${fragment}" title="${title}" width="100%" height="800" style="border: 0"></iframe>`;
  const table = (name: string) => `/api/v1/tables/${name}.csv?competition=${now.id}`;
  return (
    <>
      <OnlyHere />
      <div className="columns">
        <Panel title={t("share.watch")}>
          {note && <p className="muted">{note}</p>}
          <QrCode label={t("share.watchLink")} url={address + fragment} />
          <CopyField label={t("share.watchLink")} text={address + fragment} />
        </Panel>
        <div className="stack">
          <Panel title={t("competition.embed")}>
            <p className="muted">{t("competition.embedNote")}</p>
            <CopyField label="HTML" text={frame} />
          </Panel>
          <Files receipt={`/api/v1${pathOf(now.id, "receipt")}`}>
            {readsAll && now.groups.length > 0 && (
              <Download href={table("standings")}>{t("competition.tables")} (CSV)</Download>
            )}
            {readsAll && (
              <Download href={table("fixtures")}>{t("competition.fixtures")} (CSV)</Download>
            )}
          </Files>
        </div>
      </div>
    </>
  );
}
