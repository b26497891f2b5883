import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useDraft } from "../app/drafts";
import { formatNumber, formatPercent } from "../app/formats";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Page } from "../ui/Page";
import { CardsField } from "./CardsField";
import { cardsIn } from "./cards";
import { EquityNote, equityQuery } from "./equity";

const [FEWEST_SEATS, MOST_SEATS] = [2, 10];

/** Hold'em equity, where any seat may have a range. Nothing is stored. */
export function EquityPage() {
  const { t } = useTranslation();
  const [draft, change] = useDraft("equity", { hands: ["", ""], board: "", dead: "" });
  const [asked, ask] = useState<typeof draft>();
  const { hands, board, dead } = draft;
  const typed = hands.filter((hand, at) => at < FEWEST_SEATS || hand.trim());
  const equity = useQuery({
    ...equityQuery(draft),
    enabled: JSON.stringify(asked) === JSON.stringify(draft),
  });
  const errors = errorsByField(equity.error ?? undefined, [
    "board",
    "dead",
    ...hands.map((_, at) => `hands.${at}`),
  ]);
  const dealt = [board, dead, ...hands.filter((it) => cardsIn(it).length <= 2)].flatMap(cardsIn);

  function workOut() {
    change({ hands: typed });
    ask({ ...draft, hands: typed });
  }

  return (
    <Page title={t("start.equity")} narrow className="ranges">
      <Form
        action={t("equity.workOut")}
        onSubmit={workOut}
        error={errors.form}
        secondary={
          hands.length < MOST_SEATS && (
            <button type="button" data-repeats onClick={() => change({ hands: [...hands, ""] })}>
              {t("poker.addSeat")}
            </button>
          )
        }
      >
        <p className="muted">{t("equity.note")}</p>
        {hands.map((hand, at) => {
          const found = equity.data?.hands[at];
          return (
            <div key={at} className="stack">
              <CardsField
                label={t("poker.seat", { number: at + 1 })}
                size={2}
                dealt={dealt}
                value={hand}
                onChange={(text) => change({ hands: hands.map((it, n) => (n === at ? text : it)) })}
                error={errors[`hands.${at}`]}
              />
              {found && (
                <p className="share-of-pot">
                  <strong>
                    {formatPercent(found.equity, 2)}
                    {found.error > 0 && ` ± ${formatPercent(found.error, 2)}`}
                  </strong>{" "}
                  <span className="muted">
                    {Number(found.combinations) > 1 &&
                      t("equity.hands", { hands: formatNumber(Number(found.combinations)) })}
                  </span>
                </p>
              )}
            </div>
          );
        })}
        {(["board", "dead"] as const).map((name) => (
          <CardsField
            key={name}
            label={t(name === "board" ? "poker.board" : "equity.dead")}
            size={name === "board" ? 5 : 52}
            dealt={dealt}
            value={draft[name]}
            onChange={(cards) => change({ [name]: cards })}
            error={errors[name]}
          />
        ))}
        <EquityNote equity={equity} />
      </Form>
    </Page>
  );
}
