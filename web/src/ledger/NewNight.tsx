import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { readGames, useReadsAll } from "../api/reads";
import type { Night, Schemas } from "../api/types";
import { useOpening } from "../api/writes";
import { useDraft } from "../app/drafts";
import { asTyped, today } from "../app/formats";
import { asSent, DetailFields, detailErrors } from "../game/details";
import { Form } from "../ui/Form";

const CURRENCIES: Record<string, string> = { US: "USD", GB: "GBP", CH: "CHF", MX: "MXN" };

/** The latest night that anybody played in, of one competition if there is any such. */
export function useLastNight(besides?: Night) {
  const competition = besides?.state.competition ?? undefined;
  return useQuery({
    queryKey: ["last night", besides?.id, competition],
    enabled: useReadsAll(),
    refetchInterval: 30_000,
    async queryFn() {
      const lists = await Promise.all(
        [competition, undefined].map((competition) =>
          readGames({ kind: "ledger", limit: 5, competition }),
        ),
      );
      const nights = lists.flatMap(({ items }) => items as Night[]);
      return nights.find(({ id, state }) => id !== besides?.id && state.players.length) ?? null;
    },
  }).data?.state;
}

/** It begins with last time's currency, buy-in and season. */
export function NewNight() {
  const { t } = useTranslation();
  const [last, [typed, change, forget]] = [useLastNight(), useDraft("night", {})];
  const opening = useOpening("night", "", forget);
  const draft = {
    currency: last?.currency ?? CURRENCIES[navigator.language.slice(-2)] ?? "EUR",
    usual_buy_in: asTyped(last?.usual_buy_in),
    competition: last?.competition ?? "",
    date: today(),
    title: "",
    ...typed,
  };
  return (
    <Form
      action={t("begin")}
      onSubmit={() => opening.write({ kind: "ledger", ...asSent(draft) } as Schemas["Opening"])}
      request={opening}
      entered={typed}
      error={detailErrors(opening.error).form}
    >
      <p className="muted">{t("ledger.note")}</p>
      <DetailFields {...{ draft, change }} error={opening.error} />
    </Form>
  );
}
