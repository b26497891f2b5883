import { PluginGame, PluginView } from "../app/lazily";
import type { Kind } from "../kinds";

/** It stands for every kind that the page knows only by its schemas. */
export const plugin: Kind = {
  icon: "M5 21V4h13l-3 4.5 3 4.5H5",
  lines: ({ state }) => [{ name: state.summary, score: "" }],

  /** `CoinFell` with `{"heads": true}` reads "Coin fell · heads: true". */
  describe({ type, data }) {
    const name = type.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const fields = Object.entries(data).map(
      ([field, value]) =>
        `${field.replaceAll("_", " ")}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    return [name, ...fields].join(" · ");
  },

  tab: "game.play",
  Play: PluginGame,
  Past: ({ game }) => <PluginView state={game.state} />,
};
