import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { useWrite } from "../api/writes";
import { confirmed } from "../ui/Confirmation";
import { Refusal } from "../ui/Refusal";
import type { Competition } from "./data";

/** The games that cannot count as things stand, each with its way out. */
export function Conflicts({ now, isHost }: { now: Competition; isHost: boolean }) {
  const { t } = useTranslation();
  return now.conflicts.map(({ game, sides: [one, two], reason }) => (
    <div key={game} className="notice stack conflict-notice">
      <p>
        <strong>{t("competition.status.conflict")}:</strong>{" "}
        <Link href={`/games/${game}`}>{t("tennis.versus", { one, two })}</Link>.{" "}
        {t(isHost ? `competition.conflicts.${reason}` : "members.hostSettles")}
      </p>
      {isHost && <VoidGame game={game} />}
    </div>
  ));
}

export function VoidGame({ game }: { game: string }) {
  const { t } = useTranslation();
  const voiding = useWrite(`void:${game}`, {}, game);

  async function makeVoid() {
    if (await confirmed(t("competition.voidGameQuestion"), t("correct.void")))
      voiding.write({ command: { type: "void" } }, t("history.voided"));
  }

  return (
    <>
      <button type="button" onClick={makeVoid} aria-disabled={voiding.busy}>
        {t("correct.void")}
      </button>
      <Refusal error={voiding.error} />
    </>
  );
}
