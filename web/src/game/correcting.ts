import type { Game } from "../api/types";
import { useCommand } from "../api/writes";

/** A correction's form is emptied once it is stored, and the board at the top comes into view. */
export const useCorrection = (game: Game, form: string, forget: () => void, needsAllSent = false) =>
  useCommand(game, form, { needsAllSent, onStored: forget, onSeen: () => scrollTo(0, 0) });
