import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, bodyOf } from "../api/client";
import { useAccess, useStanding } from "../api/reads";
import type { Command, Game, Schemas } from "../api/types";
import { useCommand } from "../api/writes";
import { useDraft } from "../app/drafts";
import { formatList, wordsOf } from "../app/formats";
import { TakeBack } from "../game/Corrections";
import { News } from "../game/undoing";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Refusal } from "../ui/Refusal";
import { Waiting } from "../ui/Waiting";
import { Fields } from "./Fields";
import { PluginView } from "./PluginView";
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
          {mayMove && <Controls game={game} players={players} />}
          <News game={game} />
          <TakeBack game={game} />
        </div>
      )}
    </div>
  );
}

/** What the game says is open. If it says nothing, each of its commands until it is finished. */
function Controls({ game, players }: { game: Game; players?: string[] }) {
  const params = { path: { id: game.id } };
  const kind = useQuery({
    queryKey: ["kinds", game.kind],
    queryFn: () => bodyOf(api.GET("/api/v1/games/{id}/kind", { params })),
  });
  const tapping = useCommand(game, "move");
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
      <CommandForm {...{ game, type, label, players }} schema={commands[type] ?? {}} />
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
            aria-disabled={tapping.busy}
            onClick={() => tapping.write(command as Command)}
          >
            {label}
          </button>
        ))}
      </div>
      <Refusal error={tapping.error} />
      {!formsFirst && folded}
    </>
  );
}

type FormProps = { game: Game; type: string; label: string; schema: Schema; players?: string[] };

function CommandForm({ game, type, label, schema, players }: FormProps) {
  const [typed, change, forget] = useDraft<Typed>(`command:${game.id}:${type}`, {});
  const [field, writing] = [
    formOf(schema, typed, LEFT_OUT),
    useCommand(game, `command:${type}`, forget),
  ];
  const errors = errorsByField(writing.error, pathsIn(field));
  const send = () => writing.write({ ...(jsonOf(field) as object), type } as Command);
  return (
    <Form action={label} onSubmit={send} request={writing} entered={typed} error={errors.form}>
      <Fields {...{ field, change, errors, players }} />
    </Form>
  );
}
