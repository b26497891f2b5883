import { useTranslation } from "react-i18next";
import { api, bodyOf, ifPrompt } from "../api/client";
import { readGames, usePlayers, useProjection } from "../api/reads";
import type { Schemas } from "../api/types";
import { useWrite, writeHeaders } from "../api/writes";
import { useDraft } from "../app/drafts";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import type { Meetings } from "./Career";
import { NameField } from "./NameField";
import { afterChange, isCalled, nameKey } from "./names";

type Change = { name: string } | { with: string } | "undo";

/** A change, with the words for it once it is made. */
type Wanted = { change: Change; done: string };

function send(id: string, change: Change, key: string) {
  const request = { params: { path: { id } }, ...writeHeaders(key) };
  if (change === "undo") return bodyOf(api.POST("/api/v1/players/{id}/undo", request));
  if ("name" in change)
    return bodyOf(api.PATCH("/api/v1/players/{id}", { ...request, body: change }));
  return bodyOf(api.POST("/api/v1/players/{id}/merge", { ...request, body: change }));
}

export function PlayerChanges({ player: { id, name } }: { player: Schemas["RegisteredPlayer"] }) {
  const { t } = useTranslation();
  const [draft, change] = useDraft(`player:${id}`, {
    name: "",
    other: "",
    done: "",
    isUndone: false,
  });
  const meetings = useProjection<Meetings>("head-to-head", id).data;

  const others = usePlayers().data?.filter((player) => player.id !== id) ?? [];
  const isRegistered = (typed: string) => others.some((player) => isCalled(player, typed));

  const write = async ({ change }: Wanted, key: string) => afterChange(await send(id, change, key));

  const report =
    (fields: Partial<typeof draft>) =>
    (_: unknown, { done }: Wanted) =>
      change({ done, isUndone: false, ...fields });
  const renaming = useWrite(`rename:${id}`, write, report({ name: "" }));
  const merging = useWrite(`merge:${id}`, write, report({ other: "" }));
  const undoing = useWrite(`undo:${id}`, write, report({ isUndone: true }));
  const [renameErrors, mergeErrors] = [
    errorsByField(renaming.error, ["name"]),
    errorsByField(merging.error, ["with"]),
  ];

  async function rename() {
    const names = { old: name, name: draft.name.trim() };
    const question = isRegistered(names.name) ? "players.renameNamesake" : "players.renameQuestion";
    if (await confirmed(t(question, names), t("correct.rename")))
      renaming.write({ change: { name: names.name }, done: t("history.renamed", names) });
  }

  async function merge() {
    const names = { name, other: draft.other.trim() };
    const games = await ifPrompt(readGames({ player: names.other, limit: 1 }));
    if (games?.items.length === 0 && !isRegistered(names.other))
      return merging.refuse(refusalOf("no_such_player", ["with"]));
    const haveMet = meetings?.some(({ opponent }) => nameKey(opponent) === nameKey(names.other));
    const question = [t("players.mergeQuestion", names), haveMet && t("players.haveMet")];
    if (!(await confirmed(question.filter(Boolean).join(" "), t("players.merge")))) return;
    merging.write({ change: { with: names.other }, done: t("players.merged", names) });
  }

  const undo = () => undoing.write({ change: "undo", done: draft.done });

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
