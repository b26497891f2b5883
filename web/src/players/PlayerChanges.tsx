import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, bodyOf } from "../api/client";
import { useProjection } from "../api/reads";
import type { Schemas } from "../api/types";
import { signed, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { blame } from "../ui/blame";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import type { Meetings } from "./Career";
import { NameField } from "./NameField";
import { afterChange, nameKey, playerPath } from "./names";

type Change = { name: string } | { with: string } | "undo";

function send(id: string, change: Change, key: string) {
  const request = { params: { path: { id } }, ...signed(key) };
  if (change === "undo") return bodyOf(api.POST("/api/v1/players/{id}/undo", request));
  if ("name" in change)
    return bodyOf(api.PATCH("/api/v1/players/{id}", { ...request, body: change }));
  return bodyOf(api.POST("/api/v1/players/{id}/merge", { ...request, body: change }));
}

export function PlayerChanges({ player: { id, name } }: { player: Schemas["RegisteredPlayer"] }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [draft, change] = useDraft(`player:${id}`, {
    name: "",
    other: "",
    done: "",
    isUndone: false,
  });
  const meetings = useProjection<Meetings>("head-to-head", id).data;

  async function write(wanted: Change, key: string) {
    const player = await send(id, wanted, key);
    // The name in the address may be this player's no longer.
    navigate(playerPath(id), { replace: true });
    return afterChange(player);
  }

  const subject = `player:${id}`;
  const [renaming, merging, undoing] = [
    useWrite(subject, write),
    useWrite(subject, write),
    useWrite(subject, write),
  ];
  const [renameErrors, mergeErrors] = [
    blame(renaming.error, ["name"]),
    blame(merging.error, ["with"]),
  ];

  async function rename() {
    const names = { old: name, name: draft.name.trim() };
    if (!(await confirmed(t("players.renameQuestion", names), t("correct.rename")))) return;
    if (await renaming.write({ name: names.name }))
      change({ name: "", done: t("history.renamed", names), isUndone: false });
  }

  async function merge() {
    const names = { name, other: draft.other.trim() };
    const haveMet = meetings?.some(({ opponent }) => nameKey(opponent) === nameKey(names.other));
    const question = [t("players.mergeQuestion", names), haveMet && t("players.haveMet")];
    if (!(await confirmed(question.filter(Boolean).join(" "), t("players.merge")))) return;
    if (await merging.write({ with: names.other }))
      change({ other: "", done: t("players.merged", names), isUndone: false });
  }

  async function undo() {
    if (await undoing.write("undo")) change({ isUndone: true });
  }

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
      <p role="status">{draft.isUndone ? t("takenBack", { what: draft.done }) : draft.done}</p>
      {draft.done && !draft.isUndone && (
        <Form action={t("undo")} onSubmit={undo} request={undoing} error={undoing.error} />
      )}
    </Panel>
  );
}
