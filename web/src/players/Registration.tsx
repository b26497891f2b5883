import { useState } from "react";
import { useTranslation } from "react-i18next";
import { usePlayers } from "../api/reads";
import { call } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Segments, Select, TextField } from "../ui/fields";
import { isCalled } from "./names";

export const SKILLS = ["weak", "middle", "strong"] as const;
const GENDERS = ["female", "male", "diverse"] as const;

const EMPTY = { name: "", gender: "", skill: "middle" as (typeof SKILLS)[number] };

export const register = (body: Schemas["Registration"]) =>
  call("post", "/api/v1/players", { body });

export function Registration({ name: given = "" }: { name?: string }) {
  const { t } = useTranslation();
  const [draft, change] = useDraft(`registration:${given}`, { ...EMPTY, name: given });
  const { name, gender, skill } = draft;
  const [players, [added, setAdded]] = [usePlayers().data, useState<string>()];
  const registration = useWrite<Schemas["RegisteredPlayer"]>(`registration:${given}`, {
    onStored: () => change({ name: "" }),
    onSeen: (player) => setAdded(player.name),
  });
  const errors = errorsByField(registration.error, ["name"]);

  async function add() {
    setAdded(undefined);
    const isTaken = players?.some((player) => isCalled(player, name));
    if (isTaken && !(await confirmed(t("players.namesake", { name }), t("players.add")))) return;
    registration.write(
      register({ name, gender: gender || null, skill }),
      `${t("players.add")}: ${name}`,
    );
  }

  return (
    <Form
      action={t("players.add")}
      request={registration}
      entered={draft}
      error={errors.form}
      onSubmit={add}
    >
      <TextField
        label={t("name")}
        required
        value={name}
        onChange={(text) => change({ name: text })}
        error={errors.name}
      />
      <Select
        label={t("players.gender")}
        value={gender}
        options={[
          ["", t("players.genders.unsaid")],
          ...GENDERS.map((each) => [each, t(`players.genders.${each}`)] as const),
        ]}
        onChange={(chosen) => change({ gender: chosen })}
      />
      <Segments
        label={t("players.skill")}
        value={skill}
        options={SKILLS.map((each) => [each, t(`players.skills.${each}`)])}
        onChange={(chosen) => change({ skill: chosen })}
      />
      <p role="status" className="muted">
        {added && t("players.added", { name: added })}
      </p>
    </Form>
  );
}
