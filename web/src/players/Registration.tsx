import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, bodyOf } from "../api/client";
import { usePlayers } from "../api/reads";
import type { Schemas } from "../api/types";
import { useWrite, writeHeaders } from "../api/writes";
import { useDraft } from "../app/drafts";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Segments, Select, TextField } from "../ui/fields";
import { afterChange, isCalled } from "./names";

export const SKILLS = ["weak", "middle", "strong"] as const;
const GENDERS = ["female", "male", "diverse"] as const;

const EMPTY = { name: "", gender: "", skill: "middle" as (typeof SKILLS)[number] };

export const register = (body: Schemas["Registration"], key: string) =>
  bodyOf(api.POST("/api/v1/players", { body, ...writeHeaders(key) })).then(afterChange);

export function Registration({ name: given = "" }: { name?: string }) {
  const { t } = useTranslation();
  const [draft, change] = useDraft(`registration:${given}`, { ...EMPTY, name: given });
  const { name, gender, skill } = draft;
  const [players, [added, setAdded]] = [usePlayers().data, useState<string>()];
  const registration = useWrite("registration", register, (player) => {
    setAdded(player.name);
    change({ name: "" });
  });
  const errors = errorsByField(registration.error, ["name"]);

  async function add() {
    setAdded(undefined);
    const isTaken = players?.some((player) => isCalled(player, name));
    if (isTaken && !(await confirmed(t("players.namesake", { name }), t("players.add")))) return;
    registration.write({ name, gender: gender || null, skill });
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
