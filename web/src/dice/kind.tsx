import type { Shaker } from "../api/types";
import type { Kind } from "../kinds";
import { DIE_OUTLINE } from "./Die";
import { ShakerGame, ShakerPage, ShakerView } from "./Shaker";

export const dice: Kind<Shaker> = {
  icon: DIE_OUTLINE,
  pages: { "/dice": ShakerPage },

  lines: ({ state }, t) => [
    { name: t("dice.rolls", { count: state.rolls }), score: state.dice.join("\u2002") },
  ],
  describe: ({ data }, _, t) => t("dice.event.shaken", { dice: (data.dice as number[]).join(" ") }),

  tab: "game.table",
  Play: ShakerGame,
  Past: ({ game }) => <ShakerView state={game.state} />,
};
