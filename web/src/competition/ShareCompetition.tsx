import { useTranslation } from "react-i18next";
import { CopyField, Files, OnlyHere, QrCode } from "../game/Share";
import { Panel } from "../ui/Page";
import { type Competition, pathOf } from "./data";

export function ShareCompetition({ now }: { now: Competition }) {
  const { t, i18n } = useTranslation();
  const address = location.origin + pathOf(now.id);
  const title = now.name.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const frame = `<iframe src="${address}/embed?lang=${i18n.language}" title="${title}" width="100%" height="800" style="border: 0"></iframe>`;
  const table = (name: string) => `/api/v1/tables/${name}.csv?competition=${now.id}`;
  return (
    <>
      <OnlyHere />
      <div className="columns">
        <Panel title={t("share.watch")}>
          <QrCode label={t("share.watchLink")} url={address} />
          <CopyField label={t("share.watchLink")} text={address} />
        </Panel>
        <div className="stack">
          <Panel title={t("competition.embed")}>
            <p className="muted">{t("competition.embedNote")}</p>
            <CopyField label="HTML" text={frame} />
          </Panel>
          <Files receipt={`/api/v1${pathOf(now.id, "receipt")}`}>
            {now.groups.length > 0 && (
              <a className="button" href={table("standings")} download>
                {t("competition.tables")} (CSV)
              </a>
            )}
            <a className="button" href={table("fixtures")} download>
              {t("competition.fixtures")} (CSV)
            </a>
          </Files>
        </div>
      </div>
    </>
  );
}
