import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { type Column, columnsOf, marksOf, statusOf } from "./columns";
import { isOver } from "./provisional";
import { callOf, otherSide, partnerName, SIDES, stakesOf, withShortNames } from "./wording";
import "./tennis.css";

type Props = { state: Schemas["MatchView"] };

export function Scoreboard({ state }: Props) {
  const { t } = useTranslation();
  const [over, columns, status] = [isOver(state), columnsOf(state), statusOf(state, t)];
  const caption = [state.title, state.competition, state.round].filter(Boolean).join(" · ");
  return (
    <table className={columns.length > 3 ? "scoreboard long" : "scoreboard"}>
      <thead>
        <tr>
          <th scope="col">
            {status && <span className="mark">{status}</span>}{" "}
            {caption || <span className="unseen">{t("players.player")}</span>}
          </th>
          {columns.map(({ number, isDone }) => (
            <th key={number} scope="col">
              {isDone || over ? (
                <>
                  <span className="unseen">{t("tennis.set")} </span>
                  {number}
                </>
              ) : (
                t("tennis.games")
              )}
            </th>
          ))}
          {!over && <th scope="col">{t(state.tiebreak ? "tennis.tiebreak" : "tennis.points")}</th>}
        </tr>
      </thead>
      <tbody>
        {SIDES.map((side, at) => (
          <tr key={side} className={`side-${side}`}>
            <th scope="row">
              <div className="who">
                <Team players={state.sides[at] ?? []} />
                {!over && state.server === side && (
                  <span className="ball" role="img" aria-label={t("tennis.serving")} />
                )}
              </div>
              {state.winner === side && <span className="badge">{t("winner")}</span>}
              {marksOf(state, side, t).map((mark) => (
                <span key={mark} className="mark">
                  {mark}
                </span>
              ))}
            </th>
            {columns.map((column) => (
              <SetScore key={column.number} column={column} at={at} />
            ))}
            {!over && <td className="points">{state.points[at]}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Partners have a line each. */
function Team({ players: [one, two] }: { players: Schemas["Player"][] }) {
  if (!two) return <span className="name">{one?.name}</span>;
  return (
    <span className="name partners">
      <span className="name">{one?.name}</span>
      <span className="unseen"> / </span>
      <span className="name">{two.name}</span>
    </span>
  );
}

function SetScore({
  column: { figures, ahead, tiebreak, isDone },
  at,
}: {
  column: Column;
  at: number;
}) {
  const { t } = useTranslation();
  return (
    <td className={!isDone ? "games" : at === ahead ? "set won" : "set"}>
      {figures[at]}
      {tiebreak && (
        <>
          <span className="unseen">, {t("tennis.tiebreak")} </span>
          <sup>{tiebreak[at]}</sup>
        </>
      )}
    </td>
  );
}

export function Stakes({ state }: Props) {
  const { t } = useTranslation();
  return stakesOf(state, t).map((stake) => (
    <span key={stake} className="chip loud">
      {stake}
    </span>
  ));
}

type ViewProps = Props & {
  caveat?: string;
  /** Whether to shorten long names, so that the rest of what is said fits. */
  isTight?: boolean;
};

/** The board and the call, which a screen reader announces as it changes. */
export function MatchView({ state: whole, caveat, isTight }: ViewProps) {
  const { t } = useTranslation();
  const state = isTight ? withShortNames(whole) : whole;
  const server = partnerName(state, state.server, state.serving_player);
  const receiver = partnerName(state, otherSide(state.server), state.receiving_player);
  return (
    <div className={caveat ? "board unconfirmed" : "board"}>
      <Scoreboard state={whole.sides[0].length > 1 ? state : whole} />
      <div className="announcement" role="status">
        <p className="call">{callOf(state, t)}</p>
        <p className="chips">
          {caveat && <span className="chip caveat">{caveat}</span>}
          {state.change_ends && <span className="chip loud">{t("tennis.changeEnds")}</span>}
          <Stakes state={state} />
          {!isOver(state) && (
            <span className="chip">{t(`tennis.serves.${state.court}`, { name: server })}</span>
          )}
          {!isOver(state) && state.sides[0].length > 1 && (
            <span className="chip">{t("tennis.receives", { name: receiver })}</span>
          )}
          <span className="unseen">{state.score}</span>
        </p>
      </div>
    </div>
  );
}
