import type { Game } from "../api/types";

const DIE =
  "M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4M8 8h.5v.5H8zM11.75 11.75h.5v.5h-.5zM15.5 15.5h.5v.5h-.5z";

const FLAG = "M5 21V4h13l-3 4.5 3 4.5H5";

const OUTLINES: Record<Game["kind"], string> = {
  tennis: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20M5 5c4 4 4 10 0 14M19 5c-4 4-4 10 0 14",
  poker:
    "M12 2.5C9 7 3.5 9 3.5 13.5a4.3 4.3 0 0 0 8.5 1 4.3 4.3 0 0 0 8.5-1C20.5 9 15 7 12 2.5M12 15v6M9 21.5h6",
  ledger: "M4 7a8 3 0 1 0 16 0A8 3 0 0 0 4 7v10a8 3 0 0 0 16 0V7M4 12a8 3 0 0 0 16 0",
  yahtzee: DIE,
  dice: DIE,
  unknown: "M12 5v9M12 19h.01",
};

export function KindIcon({ kind }: { kind: Game["kind"] }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[kind] ?? FLAG} />
    </svg>
  );
}
