import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useOpening } from "../api/writes";
import { NameField, useIdentify } from "../players/NameField";
import { blame } from "../ui/blame";
import { Form } from "../ui/Form";
import { Segments, TextField } from "../ui/fields";
import { FormatField } from "./FormatField";
import { SIDES } from "./wording";

export function NewMatch() {
  const { t } = useTranslation();
  const opening = useOpening("/score");
  const identify = useIdentify();
  const [perSide, setPerSide] = useState(1);
  const [names, setNames] = useState<Record<string, string>>({});
  const [format, setFormat] = useState("best-of-3");
  const [server, setServer] = useState(1);
  const [title, setTitle] = useState("");
  const [score, setScore] = useState("");
  const [points, setPoints] = useState("");

  const sides = SIDES.map((side) =>
    [1, 2].slice(0, perSide).map((partner) => {
      const place = `players.${side - 1}.${partner - 1}`;
      const label = t("players.numbered", { number: (side - 1) * perSide + partner });
      return { place, label, name: names[place]?.trim() || label };
    }),
  );
  const places = sides.flat().map(({ place }) => place);
  const errors = blame(opening.error, [
    ...places,
    "format",
    "title",
    "start.score",
    "start.points",
  ]);

  function start() {
    const [one = "0", two = "0"] = points.toUpperCase().match(/\w+/g) ?? [];
    opening.mutate({
      kind: "tennis",
      players: sides.map((side) => side.map(({ name }) => identify(name))),
      format,
      first_server: server,
      title: title.trim() || null,
      start: score.trim() || points.trim() ? { score, points: [one, two] } : null,
    });
  }

  return (
    <Form action={t("begin")} onSubmit={start} busy={opening.isPending} error={errors.form}>
      <Segments
        label={t("tennis.match")}
        bare
        value={perSide}
        options={[
          [1, t("tennis.new.singles")],
          [2, t("tennis.new.doubles")],
        ]}
        onChange={setPerSide}
      />
      <div className="pair">
        {SIDES.map((side) => (
          <div key={side} className="stack">
            {sides[side - 1]?.map(({ place, label }) => (
              <NameField
                key={place}
                label={label}
                placeholder={t("name")}
                value={names[place] ?? ""}
                onChange={(name) => setNames({ ...names, [place]: name })}
                error={errors[place]}
              />
            ))}
          </div>
        ))}
      </div>
      <FormatField value={format} onChange={setFormat} error={errors.format} />
      <Segments
        label={t("tennis.new.firstServer")}
        value={server}
        options={sides.map((side, at) => [at + 1, side.map(({ name }) => name).join(" / ")])}
        onChange={setServer}
      />
      <details>
        <summary>{t("tennis.new.more")}</summary>
        <div className="stack">
          <TextField
            label={t("tennis.new.title")}
            value={title}
            onChange={setTitle}
            error={errors.title}
          />
          <div className="pair">
            <TextField
              label={t("tennis.new.score")}
              placeholder="6-4 3-2"
              value={score}
              onChange={setScore}
              error={errors["start.score"]}
            />
            <TextField
              label={t("tennis.new.points")}
              placeholder="30-15"
              pattern="\s*\w+\W+\w+\s*"
              value={points}
              onChange={setPoints}
              error={errors["start.points"]}
            />
          </div>
        </div>
      </details>
    </Form>
  );
}
