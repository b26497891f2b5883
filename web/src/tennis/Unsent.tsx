import { useTranslation } from "react-i18next";
import { Problem } from "../api/client";
import type { Match } from "../api/types";
import { Refusal } from "../ui/Refusal";
import { discardTaps, sendAnyway, skipTap, useOutbox } from "./outbox";
import { describeCommand } from "./wording";

type Props = {
  match: Match;
  takenBack?: string;
  /** Whether taps have waited long enough to be worth showing. */
  isLate: boolean;
};

/** The taps that the service has not confirmed, and the choice to make if it will not. */
export function Unsent({ match: { id, state }, takenBack, isLate }: Props) {
  const { t } = useTranslation();
  const { taps, hold } = useOutbox(id);
  const count = taps.length;
  const words = taps.map(({ command }) => describeCommand(command, state, t));
  // There is room for a few, so the latest come first.
  const list = words.reverse().join(" · ");

  const waiting = (
    <p className="waiting">
      <strong>{t("tennis.unsent.count", { count })}</strong> <span>{list}</span>
    </p>
  );

  if (!hold) {
    return (
      <div className="unsent" role="status">
        {takenBack && <p className="taken-back">{t("takenBack", { what: takenBack })}</p>}
        {isLate && <div className="notice">{waiting}</div>}
      </div>
    );
  }

  const action = (label: string, act: (id: string) => void) => (
    <button type="button" onClick={() => act(id)}>
      {label}
    </button>
  );
  return (
    <div className="unsent notice">
      {hold.why === "moved" ? (
        <p role="alert">{t("tennis.unsent.moved")}</p>
      ) : (
        <Refusal
          error={new Problem(hold.status, hold.detail, hold.code ?? "refused", hold.params)}
        />
      )}
      {waiting}
      <div className="row">
        {hold.why === "moved" && action(t("tennis.unsent.add"), sendAnyway)}
        {hold.why === "denied" && action(t("retry"), sendAnyway)}
        {hold.why !== "denied" && count > 1 && action(t("tennis.unsent.skip"), skipTap)}
        {action(t("tennis.unsent.discard"), discardTaps)}
      </div>
    </div>
  );
}
