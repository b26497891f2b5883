import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Schemas } from "../api/types";
import { formatNumber } from "../app/formats";
import { Working } from "../ui/Page";
import { cardsIn } from "./cards";

/** The board before the flop, on the flop and on the turn. */
const STREETS = [0, 3, 4];

export const equityQuery = (body: Schemas["EquityRequest"]) => ({
  queryKey: ["equity", body],
  queryFn: ({ signal }: { signal: AbortSignal }) =>
    bodyOf(api.POST("/api/v1/poker/equity", { body, signal })),
  ...FOR_GOOD,
});

/** Each hand's share of the pot, asked for whenever the cards so far make a question. */
export function useEquity(
  rules: Schemas["RuleSet"],
  typedHands: string[],
  typedBoard: string,
  typedDead: string,
) {
  const [hands, board, dead] = [typedHands.map(cardsIn), cardsIn(typedBoard), cardsIn(typedDead)];
  const dealt = [...board, ...dead, ...hands.flat()];
  return useQuery({
    ...equityQuery({ rules, hands, board, dead }),
    enabled:
      hands.length > 1 &&
      hands.every((hand) => hand.length === rules.hole_cards) &&
      STREETS.includes(board.length) &&
      board.length < (rules.board_cards ?? 0) &&
      new Set(dealt).size === dealt.length,
  });
}

export function EquityNote({
  equity: { data, isFetching },
}: {
  equity: ReturnType<typeof useEquity>;
}) {
  const { t } = useTranslation();
  if (isFetching) return <Working>{t("poker.working")}</Working>;
  return (
    <p className="muted" role="status">
      {data &&
        t(data.exact ? "poker.exact" : "poker.sampled", { boards: formatNumber(data.boards) })}
    </p>
  );
}
