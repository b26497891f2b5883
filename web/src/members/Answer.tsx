import { useTranslation } from "react-i18next";
import type { Command, Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import type { Props as FixtureProps } from "../competition/FixturePage";
import { turned, versus } from "../competition/wording";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";
import { Refusal } from "../ui/Refusal";

type Props = FixtureProps & {
  agreement: Schemas["AgreementView"];
  isHost: boolean;
  ownSide: number;
};
type Reply = Command & { type: "confirm" | "dispute" | "undo" };

/** How a member's result stands, with the answers that are open to whoever looks at it. */
export function Answer({ fixture, agreement, isHost, ownSide, leave }: Props) {
  const { t } = useTranslation();
  const { status, entered_by, answered_by, reason, winner, side, version } = agreement;
  const [draft, change, forget] = useDraft(`dispute:${fixture.game}`, { reason: "" }, version);
  const told = ({ type }: Reply) => t(`members.sent.${type}`, { sides: versus(fixture, t) });
  const answering = useWrite(
    `answer:${fixture.game}`,
    { onStored: forget, onSeen: (_, { command }) => leave(told(command as Reply)) },
    fixture.game ?? "",
  );
  // An answer is meant for the result as it was shown.
  const send = (command: Reply) => answering.write({ command }, told(command), version, true);
  const isOpen = status === "unconfirmed" || (status === "disputed" && Boolean(answered_by));
  const [isOwn, isOpponent] = [
    ownSide >= 0 && ownSide + 1 === side,
    ownSide >= 0 && ownSide + 1 !== side,
  ];
  const score = (winner === fixture.sides[1] ? turned(fixture.score ?? "") : fixture.score) ?? "";

  async function takeBack() {
    if (await confirmed(t("members.takeBackQuestion"), t("members.takeBack")))
      send({ type: "undo" });
  }

  return (
    <div className="stack">
      <p className={status === "confirmed" ? "muted" : "notice"}>
        {t("members.enteredBy", { name: entered_by })}{" "}
        {status === "disputed" &&
          `${[winner && t("competition.wonBy", { name: winner }), score].filter(Boolean).join(": ")}. `}
        {t(`members.stands.${status}`, { name: answered_by ?? t("members.theHost") })}{" "}
        {reason && <q>{reason}</q>}
      </p>
      {status !== "confirmed" && (isHost || (isOpponent && isOpen)) && (
        <button
          type="button"
          className="primary"
          aria-disabled={answering.busy}
          onClick={() => send({ type: "confirm" })}
        >
          {t(isHost ? "members.letStand" : "members.confirm")}
        </button>
      )}
      {(isHost || isOpponent) && status === "unconfirmed" && (
        <details>
          <summary>{t("members.notRight")}</summary>
          <Form
            action={t("members.dispute")}
            request={answering}
            onSubmit={() => send({ type: "dispute", reason: draft.reason.trim() || null })}
          >
            <TextField
              label={t("members.reason")}
              maxLength={100}
              value={draft.reason}
              onChange={(reason) => change({ reason })}
            />
          </Form>
        </details>
      )}
      {isOwn && status !== "confirmed" && (
        <button type="button" aria-disabled={answering.busy} onClick={takeBack}>
          {t("members.takeBack")}
        </button>
      )}
      <Refusal error={answering.error} />
      {isHost && status === "disputed" && <p className="muted">{t("members.orSettle")}</p>}
    </div>
  );
}
