import { useTranslation } from "react-i18next";
import { nameAt, type Schemas } from "../api/types";
import { formatList, formatNumber } from "../app/formats";
import { numbered } from "../players/names";
import { Panel } from "../ui/Page";
import { PlayingCards } from "./PlayingCards";
import { Payments, Totals } from "./Totals";
import { describeHand, explain, explainNote } from "./wording";

type Rules = Schemas["RuleSet"];

export function TableView({ state }: { state: Schemas["TableView"] }) {
  const { t } = useTranslation();
  const { last: played, rules } = state;
  // Two seats of a hand may have been joined since.
  const last = played && "pots" in played ? { ...played, names: numbered(played.names) } : played;
  return (
    <div className="stack">
      {state.closed && state.showdowns > 0 && <Payments state={state} />}
      <div className="board felt" aria-live="polite">
        {!last && <p>{t("poker.noHand")}</p>}
        {last && "result" in last && <Comparison result={last} rules={rules} />}
        {last && "pots" in last && <Showdown result={last} rules={rules} />}
      </div>
      {last && "pots" in last && <Pots result={last} rules={rules} />}
      {last && <Totals state={state} />}
    </div>
  );
}

function Comparison({ result, rules }: { result: Schemas["Comparison"]; rules: Rules }) {
  const { t } = useTranslation();
  const names = [1, 2].map((number) => t("poker.hand", { number }));
  return (
    <>
      {result.hands.map((hand, at) => {
        const won = result.reason.winners.includes(at + 1);
        return (
          <div key={names[at]} className="shown-hand">
            <p>
              <strong>{names[at]}</strong>
              {won && (
                <span className="badge">{t(result.result === "TIE" ? "poker.tie" : "winner")}</span>
              )}
              <small>{describeHand(hand, !rules.high, t)}</small>
            </p>
            <PlayingCards cards={hand.cards} winning={won ? hand.best : undefined} />
          </div>
        );
      })}
      <p className="verdict">{explain(result.reason, names, t)}</p>
      {result.notes.map((note) => (
        <p key={note.seat + note.kind}>{explainNote(note, names, rules, t)}</p>
      ))}
    </>
  );
}

function Showdown({ result, rules }: { result: Schemas["Showdown"]; rules: Rules }) {
  const { t } = useTranslation();
  const awards = result.pots.flatMap((pot) => pot.awards);
  const winningCards = (seat: number, among: Schemas["Award"][]) =>
    among
      .filter(({ reason }) => reason.winning && reason.winners.includes(seat))
      .flatMap(({ reason }) => {
        const hand = result.hands[seat - 1];
        return (reason.low && hand?.low ? hand.low : hand)?.best ?? [];
      });
  const main = result.pots[0]?.awards ?? [];
  const onBoard = result.winners.flatMap((seat) => winningCards(seat, main));

  return (
    <>
      {result.board.length > 0 && (
        <div className="community">
          <PlayingCards cards={result.board} winning={onBoard.length ? onBoard : undefined} />
        </div>
      )}
      {result.names.map((name, at) => {
        const [hand, payout = 0] = [result.hands[at], result.payouts[at]];
        const winning = winningCards(at + 1, awards);
        return (
          <div key={name} className="shown-hand">
            <p>
              <strong>{name}</strong>
              {result.winners.includes(at + 1) && (
                <span className="badge">
                  {payout ? t("poker.takes", { chips: formatNumber(payout) }) : t("winner")}
                </span>
              )}
              <small>
                {hand ? describeHand(hand, !rules.high, t) : t("poker.notShown")}
                {hand?.low && ` · ${t("poker.low")}: ${describeHand(hand.low, true, t)}`}
              </small>
            </p>
            {hand && (
              <PlayingCards cards={hand.cards} winning={winning.length ? winning : undefined} />
            )}
          </div>
        );
      })}
      {result.notes.map((note) => (
        <p key={note.seat + note.kind}>{explainNote(note, result.names, rules, t)}</p>
      ))}
    </>
  );
}

function Pots({ result, rules }: { result: Schemas["Showdown"]; rules: Rules }) {
  const { t } = useTranslation();
  const { names } = result;
  const hasAntes = result.antes?.some(Boolean);
  const hiLo = rules.high && rules.low;
  const pots = result.pots.map((pot, number) => ({ ...pot, number }));
  const shares = ({ reason, chips }: Schemas["Award"]) =>
    formatList(
      reason.winners.map((seat, at) => `${nameAt(names, seat)} ${formatNumber(chips[at] ?? 0)}`),
    );
  return (
    <Panel title={t("poker.pots")}>
      <ol className="pots">
        {pots.map(({ number, amount, awards }) => (
          <li key={number}>
            <h3 className="row spread">
              <span>{number ? t("poker.sidePot", { number }) : t("poker.mainPot")}</span>
              <span>{formatNumber(amount)}</span>
            </h3>
            {awards.map((award) => (
              <p key={String(award.reason.low)}>
                {hiLo &&
                  award.reason.winning &&
                  `${t(award.reason.low ? "poker.low" : "poker.high")}: `}
                {explain(award.reason, names, t)}
                {award.chips[0] !== amount && ` (${shares(award)})`}
              </p>
            ))}
          </li>
        ))}
      </ol>
      <table className="figures">
        <caption className="unseen">{t("poker.payouts")}</caption>
        <thead>
          <tr>
            <th scope="col">{t("players.player")}</th>
            {hasAntes && <th scope="col">{t("poker.ante")}</th>}
            <th scope="col">{t("poker.bet")}</th>
            <th scope="col">{t("poker.paid")}</th>
          </tr>
        </thead>
        <tbody>
          {names.map((name, at) => (
            <tr key={name}>
              <th scope="row">
                {name}{" "}
                {Boolean(result.returned[at]) && (
                  <small className="muted">
                    {t("poker.returned", { chips: formatNumber(result.returned[at] ?? 0) })}
                  </small>
                )}
              </th>
              {hasAntes && <td>{formatNumber(result.antes?.[at] ?? 0)}</td>}
              <td>{formatNumber(result.bets[at] ?? 0)}</td>
              <td>{formatNumber(result.payouts[at] ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
