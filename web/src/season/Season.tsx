import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { CompetitionList, WaitingResults } from "../app/lazily";
import { ForTheHost } from "../app/WithAccess";
import { Page, Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { competitionPath, useCompetitions } from "./competitions";
import "./season.css";

export function Season() {
  const { t } = useTranslation();
  const competitions = useCompetitions();
  return (
    <Page title={t("season.title")} narrow>
      <ForTheHost>
        <div className="row">
          <Link href="/new/competition" className="button primary">
            {t("start.competition")}
          </Link>
          <Link href="/new/result" className="button">
            {t("start.result")}
          </Link>
          <Link href="/new/import" className="button">
            {t("start.import")}
          </Link>
        </div>
      </ForTheHost>
      <WaitingResults />
      <CompetitionList />
      <Panel title={t("season.competitions")}>
        {!competitions.data && <Waiting query={competitions} />}
        {competitions.data?.length === 0 && <p className="muted">{t("season.none")}</p>}
        <ul className="competitions">
          {competitions.data?.map((name) => (
            <li key={name}>
              <Link href={competitionPath(name)} className="name">
                {name}
              </Link>
            </li>
          ))}
        </ul>
      </Panel>
    </Page>
  );
}
