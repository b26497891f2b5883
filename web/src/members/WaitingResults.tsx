import { useTranslation } from "react-i18next";
import { useAccess } from "../api/reads";
import { type Competition, useCompetitions, waits } from "../competition/data";
import { Chosen } from "../competition/FixtureList";

export function WaitingIn({ competitions }: { competitions: Competition[] }) {
  const { t } = useTranslation();
  return (
    <div className="not-printed">
      <Chosen title={t("members.waiting")} competitions={competitions} which={waits} />
    </div>
  );
}

/** For the host, the members' results that are disputed or not confirmed yet, in any competition. */
export function WaitingResults() {
  const isHost = useAccess().data?.allowed ?? false;
  const found = useCompetitions({ waiting: true }, isHost).data;
  return found?.length ? <WaitingIn competitions={found} /> : null;
}
