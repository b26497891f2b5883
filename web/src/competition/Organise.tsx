/** The organiser's decisions. Each is an event, which Undo takes back. */

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useSearchParams } from "wouter";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { call } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { kindOf } from "../kinds";
import { NameField, useIdentify } from "../players/NameField";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { Segments, Select, TextField } from "../ui/fields";
import { Refusal } from "../ui/Refusal";
import { useDecision } from "./changes";
import { type Competition, type Decision, isToPlay, pathOf } from "./data";
import { amountIn, draftOfRules, rulesOf, sideOf } from "./plan";
import { RulesFields } from "./RulesFields";
import { describeDecision } from "./wording";

type Props = { now: Competition };

export function Organise({ now }: Props) {
  const { t } = useTranslation();
  const hasGroups = now.groups.length > 0;
  return (
    <div className="stack fixture">
      <TakeBack now={now} />
      {!now.voided && (
        <>
          {hasGroups && <Rearrange now={now} />}
          <EntrantDecisions now={now} />
          {kindOf(now).competes && <Rules now={now} />}
          {hasGroups && <Closing now={now} />}
          {hasGroups && !now.qualify && <NextLeague now={now} />}
          {kindOf(now).competes?.takesResults && (
            <Link
              href={`/new/import?competition=${encodeURIComponent(now.name)}`}
              className="button"
            >
              {t("competition.importResults")}
            </Link>
          )}
          <Task
            now={now}
            name="void"
            decision={{ type: "void" }}
            question={t("competition.tasks.void.question")}
          />
        </>
      )}
    </div>
  );
}

/** The latest decision that still stands, unless that is the opening. */
async function undoable(id: string, version: number): Promise<Schemas["StoredEvent"] | null> {
  const params = { path: { id }, query: { cursor: version - 1, limit: 1 } };
  const [event] = (await bodyOf(api.GET("/api/v1/competitions/{id}/events", { params }))).items;
  if (event?.type === "Undone") return undoable(id, Number(event.data.to));
  return event && event.version > 1 ? event : null;
}

function TakeBack({ now }: Props) {
  const { t } = useTranslation();
  const decision = useDecision(now, "undo");
  const { data: event } = useQuery({
    queryKey: ["decision", now.id, now.version],
    queryFn: () => undoable(now.id, now.version),
    ...FOR_GOOD,
  });
  const what = event && describeDecision(event, now, t);

  async function undo() {
    if (await confirmed(t("correct.undoQuestion", { what }), t("undo")))
      decision.write({ type: "undo" }, t("unsent.undo", { what }));
  }

  return (
    <>
      <div className="panel with-button">
        <p role="status">{what ?? t("competition.noDecision")}</p>
        <button type="button" disabled={!what} aria-disabled={decision.busy} onClick={undo}>
          {t("undo")}
        </button>
      </div>
      <Refusal error={decision.error} />
    </>
  );
}

type TaskName =
  "enter" | "withdraw" | "replace" | "adjust" | "rename" | "rules" | "close" | "reopen" | "void";
type TaskProps = Props & {
  name: TaskName;
  decision: Decision;
  question?: string;
  onStored?: () => void;
  children?: ReactNode;
};

/** One kind of decision, folded away until it is needed, and again once it is made. */
function Task({ now, name, decision, question, onStored, children }: TaskProps) {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(false);
  const action = t(`competition.tasks.${name}.action`);
  const writing = useDecision(now, name, {
    onStored,
    onSeen() {
      setOpen(false);
      scrollTo(0, 0);
    },
  });

  async function decide() {
    if (!question || (await confirmed(question, action))) writing.write(decision, action);
  }

  return (
    <details
      className="panel"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{t(`competition.tasks.${name}.title`)}</summary>
      <Form
        action={action}
        onSubmit={decide}
        request={writing}
        entered={decision}
        error={writing.error}
      >
        <p className="muted">{t(`competition.tasks.${name}.note`)}</p>
        {children}
      </Form>
    </details>
  );
}

const BLANK = {
  who: "",
  name: "",
  group: "",
  against: "",
  results: "stand",
  points: "",
  reason: "",
  old: "",
};

function EntrantDecisions({ now }: Props) {
  const { t } = useTranslation();
  const [draft, change, forget] = useDraft(
    `organise:${now.id}`,
    BLANK,
    now.entrants.map(({ name }) => name),
  );
  const [hasGroups, player, task] = [
    now.groups.length > 0,
    Number(draft.who),
    { now, onStored: forget },
  ];
  const newcomer = sideOf(draft.name).map(useIdentify());
  const entrants = [...now.entrants].sort((one, other) => one.name.localeCompare(other.name));
  const byes = now.fixtures.filter(
    ({ round, status, winner }) => round === 1 && status === "bye" && winner,
  );
  const people = new Set(entrants.flatMap(({ players }) => players.map(({ name }) => name)));
  const choose = (
    field: keyof typeof BLANK,
    label: string,
    options: [string, string][],
    none?: string,
  ) => (
    <Select
      label={label}
      value={draft[field]}
      required={!none}
      options={[["", none ?? ""], ...options]}
      onChange={(value) => change({ [field]: value })}
    />
  );
  const who = (among: typeof entrants) =>
    choose(
      "who",
      t("players.player"),
      among.map(({ number, name }) => [String(number), name]),
    );
  const newName = (label: string) => (
    <NameField label={label} required value={draft.name} onChange={(name) => change({ name })} />
  );
  return (
    <>
      <Task
        {...task}
        name="enter"
        decision={{
          type: "enter",
          player: newcomer,
          group: draft.group || null,
          against: draft.against || null,
        }}
      >
        {newName(t("name"))}
        {now.groups.length > 1 &&
          choose(
            "group",
            t("season.group"),
            now.groups.map(({ name }) => [name, name]),
            t("theme.auto"),
          )}
        {!hasGroups &&
          choose(
            "against",
            t("competition.against"),
            byes.map(({ winner }) => [`${winner}`, `${winner}`]),
            t("theme.auto"),
          )}
      </Task>
      <Task
        {...task}
        name="withdraw"
        decision={{ type: "withdraw", player, results: draft.results as "stand" }}
      >
        {who(entrants.filter(({ left }) => !left))}
        {hasGroups && (
          <Segments
            label={t("competition.theirResults")}
            value={draft.results}
            options={[
              ["stand", t("competition.resultsStand")],
              ["struck", t("competition.resultsStruck")],
            ]}
            onChange={(results) => change({ results })}
          />
        )}
      </Task>
      <Task {...task} name="replace" decision={{ type: "replace", player, with: newcomer }}>
        {who(entrants.filter(({ left }) => left !== "replaced"))}
        {newName(t("competition.standIn"))}
      </Task>
      {hasGroups && (
        <Task
          {...task}
          name="adjust"
          decision={{
            type: "adjust",
            player,
            points: amountIn(draft.points),
            reason: draft.reason,
          }}
        >
          {who(entrants.filter(({ left }) => left !== "struck"))}
          <TextField
            label={t("competition.steps.points")}
            placeholder="-1"
            pattern="[+\-−]?\d+([.,]\d+)?"
            required
            value={draft.points}
            onChange={(points) => change({ points })}
          />
          <TextField
            label={t("competition.reason")}
            required
            value={draft.reason}
            onChange={(reason) => change({ reason })}
          />
        </Task>
      )}
      <Task {...task} name="rename" decision={{ type: "rename", from: draft.old, to: draft.name }}>
        {choose(
          "old",
          t("players.player"),
          [...people].map((name) => [name, name]),
        )}
        {newName(t("correct.rightName"))}
      </Task>
    </>
  );
}

/** Only what was touched is sent, since the form cannot show every rule that the API takes. */
function Rules({ now }: Props) {
  const given = draftOfRules(now);
  const [draft, change, forget] = useDraft(`rules:${now.id}`, given, given);
  const [before, after] = [rulesOf(given), rulesOf(draft)];
  const changed = <Name extends keyof typeof after>(name: Name) =>
    JSON.stringify(after[name]) === JSON.stringify(before[name]) ? undefined : after[name];
  const game = changed("game") && { ...now.game, ...after.game };
  return (
    <Task
      now={now}
      name="rules"
      decision={{ type: "rules", game, points: changed("points"), order: changed("order") }}
      onStored={forget}
    >
      <RulesFields {...{ draft, change }} />
    </Task>
  );
}

function Closing({ now }: Props) {
  const { t } = useTranslation();
  const left = now.fixtures.filter((fixture) => fixture.group && isToPlay(fixture)).length;
  if (now.closed) return <Task now={now} name="reopen" decision={{ type: "reopen" }} />;
  const question = t("competition.tasks.close.question", { left });
  return (
    left > 0 && <Task now={now} name="close" decision={{ type: "close" }} question={question} />
  );
}

/** A new league comes here with `?rearrange`, since that is when its boxes are looked over. */
function Rearrange({ now }: Props) {
  const { t } = useTranslation();
  const [decision, [search]] = [useDecision(now, "move"), useSearchParams()];
  const names = now.groups.map(({ name }) => name);
  const stem = names[names.length - 1]?.replace(/\s*\d+$/, "");
  const another = names
    .map((_, at) => `${stem} ${names.length + at + 1}`)
    .find((name) => !names.includes(name));
  const options = [...names, ...(now.qualify || !another ? [] : [another])].map(
    (name) => [name, name] as const,
  );
  return (
    <details className="panel" open={search.has("rearrange")}>
      <summary>{t("competition.rearrange")}</summary>
      <div className="stack">
        <p className="muted">{t("competition.rearrangeNote")}</p>
        {now.groups.map(({ name, rows }) => (
          <fieldset key={name} className="rearranging">
            <legend>{name}</legend>
            {rows
              .filter(({ left }) => !left)
              .map(({ entrant, player }) => (
                <Select
                  key={entrant}
                  label={player}
                  value={name}
                  options={options}
                  onChange={(group) =>
                    decision.write({ type: "move", player: entrant, group }, `${player}: ${group}`)
                  }
                />
              ))}
          </fieldset>
        ))}
        <Refusal error={decision.error} />
      </div>
    </details>
  );
}

function NextLeague({ now }: Props) {
  const { t } = useTranslation();
  const [[draft, change, forget], [, navigate]] = [
    useDraft(`next:${now.id}`, { name: "", move: 1 }),
    useLocation(),
  ];
  const params = { path: { id: now.id } };
  const creating = useWrite<Competition>(
    `next:${now.id}`,
    { onStored: forget, onSeen: ({ id }) => navigate(`${pathOf(id, "organise")}?rearrange`) },
    `competitions/${now.id}`,
  );
  const create = () =>
    creating.write(
      call("post", "/api/v1/competitions/{id}/next", { params, body: draft }),
      draft.name,
    );
  const left = now.fixtures.filter(isToPlay).length;
  return (
    <details className="panel">
      <summary>{t("competition.tasks.next.title")}</summary>
      <Form
        action={t("competition.tasks.next.action")}
        onSubmit={create}
        request={creating}
        entered={draft}
        error={creating.error}
      >
        <p className="muted">{t("competition.tasks.next.note")}</p>
        {left > 0 && <p className="notice">{t("competition.tasks.next.unplayed", { left })}</p>}
        <TextField
          label={t("competition.nextName")}
          required
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        {now.groups.length > 1 && (
          <Segments
            label={t("competition.upAndDown")}
            value={draft.move}
            options={[0, 1, 2, 3].map((move) => [move, String(move)])}
            onChange={(move) => change({ move })}
          />
        )}
      </Form>
    </details>
  );
}
