import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { useQueue } from "../api/outbox";
import { useAccess } from "../api/reads";
import type { Command, Game, Schemas } from "../api/types";
import { tap, useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { formatList, wordsOf } from "../app/formats";
import { TakeBack } from "../game/Corrections";
import { News } from "../game/undoing";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Waiting } from "../ui/Waiting";
import { Fields } from "./Fields";
import { PluginView } from "./PluginView";
import { useStanding } from "./reads";
import { formOf, jsonOf, pathsIn, type Schema, type Typed } from "./schema";

/** A seat's key fills in its own seat. */
const LEFT_OUT = ["type", "seat"];

/** A game that the page knows only by its view and its schemas. */
export function PluginGame({ game, mayScore }: { game: Game; mayScore: boolean }) {
  const { t } = useTranslation();
  const standing = useStanding(game);
  const [players, won] = [standing?.players, standing?.won].map((some = []) =>
    some.map(({ name }) => name),
  );
  const [seat, turn] = [useAccess(game.id).data?.seat, !game.finished && standing?.turn];
  const mayMove = !seat || !turn || seat === turn;
  return (
    <div className="columns">
      <div className="stack">
        {game.finished && won?.[0] && (
          <p className="champion board">{t("competition.wonBy", { name: formatList(won) })}</p>
        )}
        {turn ? (
          <p className="notice" role="status">
            {t("plugin.turn", { name: players?.[turn - 1] ?? turn })}{" "}
            {seat && t("plugin.seat", { name: players?.[seat - 1] ?? seat })}
          </p>
        ) : null}
        <PluginView state={game.state} />
      </div>
      {mayScore && !game.stuck && (
        <div className="stack">
          {game.moves_failed && (
            <p className="refusal" lang="en">
              {game.moves_failed}
            </p>
          )}
          {mayMove && <Controls game={game} players={players} hasTurns={Boolean(turn)} />}
          <News game={game} />
          <TakeBack game={game} />
        </div>
      )}
    </div>
  );
}

/** What the game says is open. If it says nothing, each of its commands until it is finished. */
function Controls({
  game,
  players,
  hasTurns,
}: {
  game: Game;
  players?: string[];
  hasTurns: boolean;
}) {
  const params = { path: { id: game.id } };
  const kind = useQuery({
    queryKey: ["kinds", game.kind],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/kind", { params })),
    ...FOR_GOOD,
  });
  // A move that waits may end the turn, and the buttons would then be another player's.
  const mustWait = useQueue(game.id).writes.length > 0 && hasTurns;
  if (!kind.data) return <Waiting query={kind} />;
  const { commands } = kind.data;
  const every = Object.keys(game.finished ? {} : commands).map((type) => ({
    type,
    label: wordsOf(type),
  }));
  const moves = (game.moves ?? every).map((move: Schemas["OpenMove"]) => {
    const hasFields = Object.keys(commands[move.type]?.properties ?? {}).some(
      (name) => !LEFT_OUT.includes(name),
    );
    return { ...move, command: move.command ?? (hasFields ? undefined : { type: move.type }) };
  });
  const [buttons, forms] = [
    moves.filter(({ command }) => command),
    moves.filter(({ command }) => !command),
  ];
  const formsFirst = !moves[0]?.command;
  const folded = forms.map(({ type, label }, at) => (
    <details key={type} className="panel" open={(formsFirst && at === 0) || undefined}>
      <summary>{label}</summary>
      <CommandForm {...{ game, type, label, players, hasTurns }} schema={commands[type] ?? {}} />
    </details>
  ));
  return (
    <>
      {formsFirst && folded}
      <div className={formsFirst || buttons.length > 4 ? "moves many" : "moves"}>
        {buttons.map(({ label, command }, at) => (
          <button
            key={at}
            type="button"
            className="primary"
            aria-disabled={mustWait}
            onClick={() => mustWait || tap(game, command as Command, label)}
          >
            {label}
          </button>
        ))}
      </div>
      {!formsFirst && folded}
    </>
  );
}

type FormProps = {
  game: Game;
  type: string;
  label: string;
  schema: Schema;
  players?: string[];
  hasTurns: boolean;
};

function CommandForm({ game, type, label, schema, players, hasTurns }: FormProps) {
  const [typed, change, forget] = useDraft<Typed>(`command:${game.id}:${type}`, {});
  const [field, writing] = [
    formOf(schema, typed, LEFT_OUT),
    useCommand(game, `command:${type}`, { onStored: forget, needsAllSent: hasTurns }),
  ];
  const errors = errorsByField(writing.error, pathsIn(field));
  const send = () => writing.write({ ...(jsonOf(field) as object), type } as Command, label);
  return (
    <Form action={label} onSubmit={send} request={writing} entered={typed} error={errors.form}>
      <Fields {...{ field, change, errors, players }} />
    </Form>
  );
}
