import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, bodyOf, problemOf } from "../api/client";
import { authorization } from "../api/credentials";
import { usePlayers } from "../api/reads";
import type { Game, Schemas } from "../api/types";
import { once } from "../api/writes";
import { Registration, SKILLS } from "../players/Registration";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { Select } from "../ui/fields";
import { FormatField } from "./FormatField";

const POLL_MS = 200;

async function simulate(body: Schemas["Simulate"]): Promise<Game> {
  let job = await once((key) =>
    bodyOf(
      api.POST("/api/v1/jobs", {
        params: { header: { "Idempotency-Key": key } },
        body,
        headers: authorization(),
      }),
    ),
  );
  while (job.status !== "finished") {
    if (job.status === "failed") throw problemOf(job.problem ?? {});
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await bodyOf(api.GET("/api/v1/jobs/{id}", { params: { path: { id: job.id } } }));
  }
  return job.result as Game;
}

export function NewSimulation() {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [one, setOne] = useState("middle");
  const [two, setTwo] = useState("middle");
  const [format, setFormat] = useState("one-set");
  const simulation = useMutation({ mutationFn: simulate });
  const errors = blame(simulation.error, ["format"]);
  const options = [
    ...SKILLS.map((skill) => [skill, t(`tennis.simulation.${skill}`)] as const),
    ...(usePlayers().data ?? []).map(
      ({ id, name, skill }) => [id, `${name} (${t(`players.skills.${skill}`)})`] as const,
    ),
  ];
  return (
    <>
      <Form
        action={
          simulation.isPending ? t("tennis.simulation.running") : t("tennis.simulation.watch")
        }
        busy={simulation.isPending}
        error={errors.form}
        onSubmit={() =>
          simulation.mutate(
            { type: "simulate", players: [one, two], format },
            { onSuccess: (game) => navigate(`/games/${game.id}/history?play`) },
          )
        }
      >
        <p className="muted">{t("tennis.simulation.note")}</p>

        <Select
          label={t("players.numbered", { number: 1 })}
          value={one}
          options={options}
          onChange={setOne}
        />
        <Select
          label={t("players.numbered", { number: 2 })}
          value={two}
          options={options}
          onChange={setTwo}
        />

        <FormatField value={format} onChange={setFormat} error={errors.format} />
      </Form>
      <details className="panel">
        <summary>{t("players.new")}</summary>
        <Registration />
      </details>
    </>
  );
}
