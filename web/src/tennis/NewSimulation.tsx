import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { usePlayers } from "../api/reads";
import { job } from "../api/sending";
import type { Game } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { Registration, SKILLS } from "../players/Registration";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Select } from "../ui/fields";
import { FormatField } from "./FormatField";

export function NewSimulation() {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const [draft, change] = useDraft("simulation", {
    one: "middle",
    two: "middle",
    format: "one-set",
  });
  const { one, two, format } = draft;
  const simulation = useWrite<Game>("simulation", {
    onSeen: ({ id }) => navigate(`/games/${id}/history?play`),
  });
  const errors = errorsByField(simulation.error, ["format"]);
  const options = [
    ...SKILLS.map((skill) => [skill, t(`tennis.simulation.${skill}`)] as const),
    ...(usePlayers().data ?? []).map(
      ({ id, name, skill }) => [id, `${name} (${t(`players.skills.${skill}`)})`] as const,
    ),
  ];
  return (
    <>
      <Form
        action={simulation.busy ? t("tennis.simulation.running") : t("tennis.simulation.watch")}
        request={simulation}
        entered={draft}
        error={errors.form}
        onSubmit={() =>
          simulation.write(
            job({ type: "simulate", players: [one, two], format }),
            t("start.simulation"),
          )
        }
      >
        <p className="muted">{t("tennis.simulation.note")}</p>

        <Select
          label={t("players.numbered", { number: 1 })}
          value={one}
          options={options}
          onChange={(id) => change({ one: id })}
        />
        <Select
          label={t("players.numbered", { number: 2 })}
          value={two}
          options={options}
          onChange={(id) => change({ two: id })}
        />

        <FormatField
          value={format}
          onChange={(code) => change({ format: code })}
          error={errors.format}
        />
      </Form>
      <details className="panel">
        <summary>{t("players.new")}</summary>
        <Registration />
      </details>
    </>
  );
}
