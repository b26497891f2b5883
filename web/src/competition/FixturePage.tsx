import { useTranslation } from "react-i18next";
import { Link, useLocation } from "wouter";
import type { Match, Schemas } from "../api/types";
import { useDraft } from "../app/drafts";
import { today } from "../app/formats";
import { kindOf } from "../kinds";
import { Answer } from "../members/Answer";
import { writtenScore } from "../tennis/ResultFields";
import { confirmed } from "../ui/Confirmation";
import { DateField } from "../ui/DateField";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { Checkbox, Segments, Select, TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { VoidGame } from "./Conflicts";
import { useDecision, usePlay } from "./changes";
import { type Competition, type Fixture, isToPlay, pathOf, sideOf } from "./data";
import {
  dayName,
  outcomeOf,
  stageName,
  turned,
  versus,
  whenAndWhere,
  winningSide,
} from "./wording";

export type Props = {
  now: Competition;
  fixture: Fixture;
  leave: (news: string, to?: string) => void;
};
type PageProps = {
  now: Competition;
  id: string;
  isHost: boolean;
  member?: Schemas["Player"] | null;
  back: string;
  say: (news: string) => void;
};

/** One fixture, and all that the organiser or one of its members can do with it. */
export function FixturePage({ now, id, isHost, member, back, say }: PageProps) {
  const { t } = useTranslation();
  const [fixture, [, navigate]] = [now.fixtures.find((it) => it.id === id), useLocation()];
  if (!fixture) return <p className="muted">{t("errors.no_such_fixture")}</p>;
  const { status, game, winner, unplayed, played_on } = fixture;
  const mayChange = isHost && !now.voided;
  const ownSide = now.voided ? -1 : sideOf(member?.id, now, fixture);
  const mayPlay = mayChange || ownSide >= 0;
  const isUndecided = now.conflicts.some((it) => it.fixture === id && it.reason === "no_winner");

  function leave(news: string, to?: string) {
    say(news);
    const isStillHere = decodeURI(location.pathname) === pathOf(now.id, "fixtures", id);
    if (isStillHere) navigate(to ?? back, { replace: !to });
  }

  const props = { now, fixture, leave };
  return (
    <div className="stack fixture">
      <Panel title={versus(fixture, t)}>
        <p className="muted">
          {[stageName(fixture, t), played_on ? dayName(played_on) : whenAndWhere(fixture, t)]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <p>
          {winner && <strong>{t("competition.wonBy", { name: winner })}: </strong>}
          {outcomeOf(fixture, Math.max(winningSide(fixture), 0), t)}
        </p>
        {unplayed && unplayed !== "walkover" && (
          <p className="muted">{t(`competition.settled.${unplayed}`)}</p>
        )}
        {member && <p className="muted">{t("members.youAre", member)}</p>}
        {fixture.agreement && (
          <Answer {...props} agreement={fixture.agreement} isHost={mayChange} ownSide={ownSide} />
        )}
        {mayChange && status === "disputed" && takesResults(now) && <Result {...props} />}
        {game && (
          <Link
            href={`/games/${game}${mayPlay && status === "playing" ? padOf(now) : ""}`}
            className="button"
          >
            {t("competition.toTheGame")}
          </Link>
        )}
        {mayChange && game && status !== "conflict" && (
          <>
            <p className="muted">{t("competition.wrongResult")}</p>
            <VoidGame game={game} />
          </>
        )}
        {mayChange && !game && unplayed === "walkover" && <Reopen {...props} />}
        {mayPlay && status === "open" && takesResults(now) && <Result {...props} />}
        {mayPlay && status === "open" && <Start {...props} />}
      </Panel>
      {mayChange && isToPlay(fixture) && <Schedule {...props} />}
      {mayChange && (status === "open" || isUndecided) && <Walkover {...props} />}
    </div>
  );
}

const padOf = (now: Competition) => (kindOf(now).pad ? "/score" : "");
const takesResults = (now: Competition) => kindOf(now).competes?.takesResults;

/** Who may have played a fixture: its sides, and then whoever held their places before them. */
function lineupsOf({ entrants }: Competition, fixture: Fixture): string[][] {
  const [ones = [], twos = []] = fixture.entrants.map((number) =>
    entrants
      .filter(({ berth }) => berth === entrants[(number ?? 0) - 1]?.berth)
      .sort((one, other) => Number(other.number === number) - Number(one.number === number)),
  );
  return ones
    .flatMap((one) => twos.map((two) => [one.name, two.name]))
    .filter(([one, two]) => one !== two);
}

/** The score is asked for from the winner's view, as people report one, so a slip is refused. */
function Result({ now, fixture, leave }: Props) {
  const { t } = useTranslation();
  const planned = fixture.date && fixture.date < today() ? fixture.date : today();
  const blank = { lineup: "0", winner: "", score: "", retired: false, date: planned };
  const basis = [fixture.sides, fixture.game];
  const [draft, change, forget] = useDraft(`result:${now.id}:${fixture.id}`, blank, basis);
  const play = usePlay(now, fixture, "result", {
    onStored(match) {
      forget();
      const { players, score, winner, status } = (match as Match).state;
      const [one, two] = winner === 2 ? [players[1], players[0]] : players;
      const how =
        status === "walkover" ? t("competition.walkover") : winner === 2 ? turned(score) : score;
      const outcome = `${t("tennis.versus", { one, two })}: ${how}`;
      leave(`${t("season.saved")} ${outcome}. ${t("competition.wonBy", { name: one })}`);
    },
  });
  const [errors, lineups] = [errorsByField(play.error, ["score"]), lineupsOf(now, fixture)];
  const sides = lineups[Number(draft.lineup)] ?? [];

  function save() {
    const { winner, retired, date } = draft;
    const score = writtenScore(draft.score, retired);
    if (!winner) return play.refuse(refusalOf("choose_the_winner", ["winner"]));
    const result = { type: "result", score, winner: 1, retired: retired ? 2 : null } as const;
    play.write(
      {
        commands: [result],
        side1: winner,
        side2: sides.find((name) => name !== winner),
        date: date || undefined,
      },
      score,
    );
  }

  const isReversed = (errors.form as { code?: string } | undefined)?.code === "wrong_winner";
  return (
    <Form
      action={t("season.save")}
      onSubmit={save}
      request={play}
      entered={draft}
      error={isReversed ? t("competition.winnerLost", { name: draft.winner }) : errors.form}
    >
      {lineups.length > 1 && !fixture.game && (
        <Select
          label={t("competition.playedBy")}
          value={draft.lineup}
          options={lineups.map(([one, two], at) => [String(at), t("tennis.versus", { one, two })])}
          onChange={(lineup) => change({ lineup, winner: "" })}
        />
      )}
      <Segments
        label={t("winner")}
        value={draft.winner}
        options={sides.map((name) => [name, name])}
        onChange={(winner) => change({ winner })}
      />
      <TextField
        label={t("competition.winnersScore")}
        placeholder="6-4 3-6 7-6(5)"
        required={!draft.retired}
        value={draft.score}
        onChange={(score) => change({ score })}
        error={errors.score}
      />
      <Checkbox
        label={t("competition.loserRetired")}
        value={draft.retired}
        onChange={(retired) => change({ retired })}
      />
      {!fixture.game && (
        <DateField
          label={t("competition.playedOn")}
          max={today()}
          value={draft.date}
          onChange={(date) => change({ date })}
        />
      )}
    </Form>
  );
}

function Start({ now, fixture, leave }: Props) {
  const { t } = useTranslation();
  const play = usePlay(now, fixture, "start", {
    onSeen: ({ id }) => leave("", `/games/${id}${padOf(now)}`),
  });
  const date = takesResults(now) ? today() : undefined;
  return (
    <>
      <button
        type="button"
        aria-disabled={play.busy}
        onClick={() => play.write({ commands: [], date }, t("competition.scoreLive"))}
      >
        {t("competition.scoreLive")}
      </button>
      <Refusal error={play.error} />
    </>
  );
}

function Schedule({ now, fixture, leave }: Props) {
  const { t } = useTranslation();
  const set = { date: fixture.date ?? "", time: fixture.time ?? "", court: fixture.court ?? "" };
  const [draft, change, forget] = useDraft(`schedule:${now.id}:${fixture.id}`, set, set);
  const words = t("competition.events.FixtureScheduled", { sides: versus(fixture, t) });
  const decision = useDecision(now, `schedule:${fixture.id}`, {
    onStored: forget,
    onSeen: () => leave(words),
  });
  const [date, time, court] = [draft.date, draft.time, draft.court.trim()].map((it) => it || null);
  return (
    <details className="panel">
      <summary>{t("competition.schedule")}</summary>
      <Form
        action={t("competition.save")}
        onSubmit={() =>
          decision.write({ type: "schedule", fixture: fixture.id, date, time, court }, words)
        }
        request={decision}
        entered={draft}
        error={decision.error}
      >
        <div className="pair">
          <DateField
            label={t("competition.date")}
            stored={fixture.date}
            value={draft.date}
            onChange={(date) => change({ date })}
          />
          <TextField
            label={t("competition.time")}
            type="time"
            value={draft.time}
            onChange={(time) => change({ time })}
          />
        </div>
        <TextField
          label={t("competition.court")}
          value={draft.court}
          onChange={(court) => change({ court })}
        />
      </Form>
    </details>
  );
}

function Walkover({ now, fixture, leave }: Props) {
  const { t } = useTranslation();
  const words = t("competition.events.WalkoverAwarded", { sides: versus(fixture, t) });
  const decision = useDecision(now, `walkover:${fixture.id}`, { onSeen: () => leave(words) });
  const choices = [
    ...fixture.entrants.map((winner, at) => ({
      winner,
      label: t("competition.walkoverFor", { name: fixture.sides[at] }),
    })),
    { winner: null, label: t("competition.walkoverForNeither") },
  ];

  async function award(winner: number | null, label: string) {
    if (await confirmed(`${versus(fixture, t)}: ${label}?`, t("competition.save")))
      decision.write({ type: "walkover", fixture: fixture.id, winner }, words);
  }

  return (
    <details className="panel">
      <summary>{t("competition.walkover")}</summary>
      <div className="stack">
        {choices.map(({ winner, label }) => (
          <button key={winner} type="button" onClick={() => award(winner, label)}>
            {label}
          </button>
        ))}
        <Refusal error={decision.error} />
      </div>
    </details>
  );
}

function Reopen({ now, fixture }: Props) {
  const { t } = useTranslation();
  const decision = useDecision(now, `reopen:${fixture.id}`);
  return (
    <Form
      action={t("competition.reopen")}
      onSubmit={() =>
        decision.write({ type: "reopen", fixture: fixture.id }, t("competition.reopen"))
      }
      request={decision}
      error={decision.error}
    />
  );
}
