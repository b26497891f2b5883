import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/types";
import { callOf, otherSide, partnerName, SIDES, stakesOf } from "./wording";
import "./tennis.css";

type Props = { state: Schemas["MatchView"] };

const isOver = ({ winner, status }: Props["state"]) => winner !== null || status === "abandoned";

export function Scoreboard({ state }: Props) {
  const { t } = useTranslation();
  const over = isOver(state);
  const sets = state.sets.map((set, at) => ({ ...set, number: at + 1 }));
  const showGames = state.status !== "completed";
  const caption = [state.title, state.competition, state.round].filter(Boolean).join(" · ");
  return (
    <table className={sets.length > 2 ? "scoreboard long" : "scoreboard"}>
      <thead>
        <tr>
          <th scope="col">{caption || <span className="unseen">{t("players.player")}</span>}</th>
          {sets.map(({ number }) => (
            <th key={number} scope="col">
              <span className="unseen">{t("tennis.set")} </span>
              {number}
            </th>
          ))}
          {showGames && <th scope="col">{t("tennis.games")}</th>}
          {!over && <th scope="col">{t(state.tiebreak ? "tennis.tiebreak" : "tennis.points")}</th>}
        </tr>
      </thead>
      <tbody>
        {SIDES.map((side, at) => (
          <tr key={side} className={`side-${side}`}>
            <th scope="row">
              {state.players[at]}
              {!over && state.server === side && (
                <span className="ball" role="img" aria-label={t("tennis.serving")} />
              )}
              {state.winner === side && <span className="badge">{t("winner")}</span>}
            </th>
            {sets.map((set) => (
              <SetScore key={set.number} set={set} at={at} />
            ))}
            {showGames && <td className="games">{state.games[at]}</td>}
            {!over && <td className="points">{state.points[at]}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A tiebreak that stands for a whole set shows its points in place of 1-0. */
function SetScore({ set: { games, tiebreak }, at }: { set: Schemas["SetView"]; at: number }) {
  const { t } = useTranslation();
  const wholeSet = tiebreak && games[0] + games[1] === 1;
  return (
    <td className={games[at] === Math.max(...games) ? "set won" : "set"}>
      {wholeSet ? tiebreak[at] : games[at]}
      {tiebreak && !wholeSet && (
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

/** The board and the call, which a screen reader announces as it changes. */
export function MatchView({ state }: Props) {
  const { t } = useTranslation();
  const server = partnerName(state, state.server, state.serving_player);
  const receiver = partnerName(state, otherSide(state.server), state.receiving_player);
  return (
    <div className="board">
      <Scoreboard state={state} />
      <div className="announcement" role="status">
        <p className="call">{callOf(state, t)}</p>
        <p className="chips">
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
