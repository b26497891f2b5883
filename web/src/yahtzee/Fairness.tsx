import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, bodyOf } from "../api/client";
import type { Yahtzee } from "../api/types";
import { Download } from "../ui/Download";
import { Refusal } from "../ui/Refusal";

export function Fairness({ game: { id, state } }: { game: Yahtzee }) {
  const { t } = useTranslation();
  const check = useMutation({
    mutationFn: () => bodyOf(api.GET("/api/v1/games/{id}/fairness", { params: { path: { id } } })),
  });
  const audit = check.data;
  return (
    <details className="panel">
      <summary>{t("dice.fair.title")}</summary>
      <div className="stack">
        <p>{t("dice.fair.method")}</p>
        <dl>
          <dt>{t("dice.fair.commitment")}</dt>
          <dd>
            <code>{state.commitment}</code>
          </dd>
          <dt>{t("dice.fair.seed")}</dt>
          <dd>{state.seed ? <code>{state.seed}</code> : t("dice.fair.sealed")}</dd>
        </dl>
        {state.seed && (
          <div className="row">
            <button type="button" className="primary" onClick={() => check.mutate()}>
              {t("dice.fair.check")}
            </button>
            <Download href={`/api/v1/games/${id}/receipt`}>{t("share.receipt")}</Download>
          </div>
        )}
        <p role="status" className="gain">
          {audit && !audit.problem && t("dice.fair.passed", { count: audit.checked ?? 0 })}
        </p>
        <Refusal error={audit?.problem ?? check.error} />
        <p className="muted">
          {t("dice.fair.trustNobody")} <code>scorelog verify FILE</code>
        </p>
      </div>
    </details>
  );
}
