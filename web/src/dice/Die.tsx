import "./dice.css";

/** Each face's pips, as places on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const DIE_OUTLINE =
  "M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4M8 8h.5v.5H8zM11.75 11.75h.5v.5h-.5zM15.5 15.5h.5v.5h-.5z";

export const PLACES = [0, 1, 2, 3, 4];

export function Die({ face }: { face?: number }) {
  return (
    <span className={face ? "die" : "die blank"}>
      <svg viewBox="0 0 100 100" aria-hidden="true">
        {PIPS[(face ?? 0) - 1]?.map((pip) => (
          <circle key={pip} cx={27 + (pip % 3) * 23} cy={27 + Math.floor(pip / 3) * 23} r={9} />
        ))}
      </svg>
      <span className="unseen">{face}</span>
    </span>
  );
}
