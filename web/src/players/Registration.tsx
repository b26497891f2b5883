import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { playersQuery } from "../api/reads";
import type { Schemas } from "../api/types";
import { once } from "../api/writes";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { Segments, Select, TextField } from "../ui/fields";

export const SKILLS = ["weak", "middle", "strong"] as const;
const GENDERS = ["female", "male", "diverse"] as const;

async function register(body: Schemas["Registration"]) {
  const player = await once((key) =>
    bodyOf(
      api.POST("/api/v1/players", {
        params: { header: { "Idempotency-Key": key } },
        headers: authorization(),
        body,
      }),
    ),
  );
  // Reading one player waits for the projection, which the list does not.
  await api.GET("/api/v1/players/{id}", { params: { path: { id: player.id } } });
  await cache.invalidateQueries(playersQuery);
  return player;
}

export function Registration() {
  const { t } = useTranslation();
  const [name, setName] = useState("");
  const [gender, setGender] = useState("");
  const [skill, setSkill] = useState<(typeof SKILLS)[number]>("middle");
  const registration = useMutation({ mutationFn: register, onSuccess: () => setName("") });
  const errors = blame(registration.error, ["name"]);
  return (
    <Form
      action={t("players.add")}
      busy={registration.isPending}
      error={errors.form}
      onSubmit={() => registration.mutate({ name, gender: gender || null, skill })}
    >
      <TextField label={t("name")} required value={name} onChange={setName} error={errors.name} />
      <Select
        label={t("players.gender")}
        value={gender}
        options={[
          ["", t("players.genders.unsaid")],
          ...GENDERS.map((each) => [each, t(`players.genders.${each}`)] as const),
        ]}
        onChange={setGender}
      />
      <Segments
        label={t("players.skill")}
        value={skill}
        options={SKILLS.map((each) => [each, t(`players.skills.${each}`)])}
        onChange={setSkill}
      />
      <p role="status" className="muted">
        {registration.data && t("players.added", { name: registration.data.name })}
      </p>
    </Form>
  );
}
