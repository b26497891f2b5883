import { useState } from "react";
import { useTranslation } from "react-i18next";
import { ifPrompt } from "../api/client";
import { readGames, usePlayers, useProjection } from "../api/reads";
import { call } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import type { Meetings } from "./Career";
import { NameField, useIdentify } from "./NameField";
import { isCalled, nameKey } from "./names";

export function PlayerChanges({ player }: { player: Schemas["RegisteredPlayer"] }) {
  const [{ t }, { id, name, last_change: last }] = [useTranslation(), player];
  const [draft, change] = useDraft(`player:${id}`, { name: "", other: "" }, name);
  const [takenBack, setTakenBack] = useState<{ what: string; version: number }>();
  const identify = useIdentify();
  const meetings = useProjection<Meetings>("head-to-head", id).data;

  const others = usePlayers().data?.filter((other) => other.id !== id) ?? [];
  const isRegistered = (typed: string) => others.some((other) => isCalled(other, typed));

  const [params, queue] = [{ path: { id } }, `players/${id}`];
  const renaming = useWrite(`rename:${id}`, { onStored: () => change({ name: "" }) }, queue);
  const merging = useWrite(`merge:${id}`, { onStored: () => change({ other: "" }) }, queue);
  const undoing = useWrite(`undo:${id}`, {}, queue);
  const [renameErrors, mergeErrors] = [
    errorsByField(renaming.error, ["name"]),
    errorsByField(merging.error, ["with"]),
  ];

  async function rename() {
    const names = { old: name, name: draft.name.trim() };
    const isOwn = [name, ...(player.other_names ?? [])].map(nameKey).includes(nameKey(names.name));
    const games = await ifPrompt(readGames({ player: names.name, limit: 1 }));
    const ifFree = !isOwn && games?.items.length ? "renameTakesGames" : "renameQuestion";
    const question = `players.${isRegistered(names.name) ? "renameNamesake" : ifFree}` as const;
    if (!(await confirmed(t(question, names), t("correct.rename")))) return;
    const request = call("patch", "/api/v1/players/{id}", { params, body: { name: names.name } });
    renaming.write(request, t("history.renamed", names));
  }

  async function merge() {
    const names = { name, other: draft.other.trim() };
    const other = identify(names.other);
    const games = await ifPrompt(readGames({ player: other, limit: 1 }));
    if (games?.items.length === 0 && !isRegistered(other))
      return merging.refuse(refusalOf("no_such_player", ["with"]));
    const haveMet = meetings?.some(({ opponent }) => nameKey(opponent) === nameKey(names.other));
    const question = [t("players.mergeQuestion", names), haveMet && t("players.haveMet")];
    if (!(await confirmed(question.filter(Boolean).join(" "), t("players.merge")))) return;
    const request = call("post", "/api/v1/players/{id}/merge", {
      params,
      body: { with: other === id ? names.other : other },
    });
    merging.write(request, t("players.merged", names));
  }

  const what =
    last?.type === "merge"
      ? t("players.merged", { name, other: last.other })
      : last &&
        (last.other === name
          ? t("history.amended")
          : t("history.renamed", { old: last.other, name }));

  async function undo() {
    if (!last || !what || !(await confirmed(t("correct.undoQuestion", { what }), t("undo"))))
      return;
    const shown = { ...params, query: { expected_version: last.version } };
    undoing.write(
      call("post", "/api/v1/players/{id}/undo", { params: shown }),
      t("unsent.undo", { what }),
    );
    setTakenBack({ what, version: last.version + 1 });
  }

  const isTakenBack =
    takenBack &&
    !undoing.busy &&
    !undoing.error &&
    (last?.version ?? takenBack.version) === takenBack.version;

  return (
    <Panel title={t("correct.title")}>
      <Form
        action={t("correct.rename")}
        onSubmit={rename}
        request={renaming}
        entered={draft.name}
        error={renameErrors.form}
      >
        <TextField
          label={t("players.newName")}
          required
          value={draft.name}
          onChange={(text) => change({ name: text })}
          error={renameErrors.name}
        />
      </Form>
      <Form
        action={t("players.merge")}
        onSubmit={merge}
        request={merging}
        entered={draft.other}
        error={mergeErrors.form}
      >
        <NameField
          label={t("players.sameAs")}
          required
          value={draft.other}
          onChange={(other) => change({ other })}
          error={mergeErrors.with}
        />
      </Form>
      <p className="taken-back" role="status">
        {isTakenBack && t("takenBack", takenBack)}
      </p>
      {what && (
        <Form action={t("undo")} onSubmit={undo} request={undoing} error={undoing.error}>
          <p role="status">{what}</p>
        </Form>
      )}
    </Panel>
  );
}
