import { useTranslation } from "react-i18next";
import { usePlayers } from "../api/reads";
import { WithAccess } from "../app/WithAccess";
import { Page, Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Leaderboard } from "./Leaderboard";
import { Registration } from "./Registration";

export function Players() {
  const { t } = useTranslation();
  const players = usePlayers(true);
  return (
    <Page title={t("nav.players")}>
      <div className="columns lopsided">
        <Panel title={t("players.leaderboard")}>
          {players.data ? <Leaderboard players={players.data} /> : <Waiting query={players} />}
        </Panel>
        <Panel title={t("players.new")}>
          <WithAccess>
            <Registration />
          </WithAccess>
        </Panel>
      </div>
    </Page>
  );
}
