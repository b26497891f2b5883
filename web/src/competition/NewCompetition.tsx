import { useId } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { useProjection } from "../api/reads";
import { call } from "../api/sending";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { kindName, kindsWith } from "../kinds";
import { Fields } from "../plugin/Fields";
import { usePluginKinds } from "../plugin/reads";
import { formOf, jsonOf, type Typed } from "../plugin/schema";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Checkbox, Segments, Select, TextField } from "../ui/fields";
import { type Competition, pathOf } from "./data";
import { BLANK, byRating, type Draft, groupsOf, isHeading, linesIn, planOf } from "./plan";
import { RulesFields } from "./RulesFields";

type Props = { draft: Draft; change: (fields: Partial<Draft>) => void };

const SET_BY_THE_FIXTURE = ["kind", "players", "competition", "group", "round", "date"];
const NUMBER = { inputMode: "numeric", pattern: "\\d+" } as const;

export function NewCompetition() {
  const { t } = useTranslation();
  const [[draft, change, forget], [, navigate]] = [useDraft("competition", BLANK), useLocation()];
  const creating = useWrite<Competition>("competition", {
    onStored: forget,
    onSeen: ({ id }) => navigate(pathOf(id)),
  });
  const [errors, { shape }] = [errorsByField(creating.error, ["name", "game"]), draft];
  const brought =
    usePluginKinds().data?.filter(({ opening }) => "players" in (opening.properties as object)) ??
    [];
  const [typed, type] = useDraft<Typed>(`competition:${draft.kind}`, {});
  const opening = brought.find(({ kind }) => kind === draft.kind)?.opening;
  const options = opening && formOf(opening, typed, SET_BY_THE_FIXTURE);
  const hasHeadings = linesIn(draft.names).some(isHeading);
  const isOneTable = Number(draft.groups) <= 1 && !hasHeadings;
  const nameOf = (number: number) =>
    isOneTable
      ? t("season.table")
      : t(shape === "both" ? "season.groupNamed" : "competition.box", { name: number });

  // The page does not know what a plug-in's game counts, so its tables keep the usual order.
  const own = options && { game: jsonOf(options) as Record<string, unknown>, order: null };
  const Choice = brought.length ? Select<string> : Segments<string>;

  return (
    <Form
      action={t("competition.create")}
      onSubmit={() =>
        creating.write(
          call("post", "/api/v1/competitions", { body: { ...planOf(draft, nameOf), ...own } }),
          draft.name,
        )
      }
      request={creating}
      entered={[draft, typed]}
      error={errors.form ?? errors.game}
      enterMovesOn
    >
      <TextField
        label={t("name")}
        required
        value={draft.name}
        onChange={(name) => change({ name })}
        error={errors.name}
      />
      <Select
        label={t("competition.shape")}
        value={shape}
        options={(["league", "knockout", "both"] as const).map((it) => [
          it,
          t(`competition.shapes.${it}`),
        ])}
        onChange={(shape) => change({ shape })}
      />
      <Entrants {...{ draft, change }} />
      {shape === "knockout" ? (
        <Draw {...{ draft, change }} />
      ) : (
        <>
          <div className="pair">
            {!hasHeadings && (
              <TextField
                label={t("competition.groupCount")}
                {...NUMBER}
                required
                value={draft.groups}
                onChange={(groups) => change({ groups })}
              />
            )}
            {shape === "both" && (
              <TextField
                label={t("competition.qualify")}
                {...NUMBER}
                required
                value={draft.qualify}
                onChange={(qualify) => change({ qualify })}
              />
            )}
          </div>
          <ul className="preview muted">
            {[...groupsOf(draft, nameOf)].map(([name, lines]) => (
              <li key={name}>
                <strong>
                  {name} ({lines.length}):
                </strong>{" "}
                {lines.join(", ")}
              </li>
            ))}
          </ul>
          <Checkbox
            label={t("competition.twice")}
            value={draft.twice}
            onChange={(twice) => change({ twice })}
          />
        </>
      )}
      {shape !== "league" && (
        <Checkbox
          label={t("competition.thirdPlace")}
          value={draft.thirdPlace}
          onChange={(thirdPlace) => change({ thirdPlace })}
        />
      )}
      <Choice
        label={t("home.kind")}
        value={draft.kind}
        options={[
          ...kindsWith("competes").map(([kind]) => kind),
          ...brought.map(({ kind }) => kind),
        ].map((kind) => [kind, kindName(kind, t)])}
        onChange={(kind: string) => change({ kind, points: BLANK.points, order: BLANK.order })}
      />
      {options && <Fields field={options} change={type} errors={{}} />}
      <RulesFields {...{ draft, change }} />
    </Form>
  );
}

function Entrants({ draft, change }: Props) {
  const { t } = useTranslation();
  const [id, lines] = [useId(), linesIn(draft.names)];
  const ratings = useProjection<{ player: string; rating: number }[]>("ratings", draft.kind).data;
  const isDrawn = draft.shape === "knockout" && draft.drawn;
  return (
    <div className="field">
      <label htmlFor={id}>{t("competition.entrants")}</label>
      <textarea
        id={id}
        rows={8}
        required
        aria-describedby={`${id}-note`}
        value={draft.names}
        onChange={({ target }) => change({ names: target.value })}
      />
      <p id={`${id}-note`} className="muted aside">
        {t(isDrawn ? "competition.drawnNote" : "competition.entrantsNote")}{" "}
        {draft.shape !== "knockout" && t("competition.headingsNote")}
      </p>
      {ratings && lines.length > 1 && !isDrawn && !lines.some(isHeading) && (
        <button type="button" onClick={() => change({ names: byRating(draft.names, ratings) })}>
          {t("competition.byRating")}
        </button>
      )}
    </div>
  );
}

function Draw({ draft, change }: Props) {
  const { t } = useTranslation();
  return (
    <>
      <Checkbox
        label={t("competition.drawn")}
        value={draft.drawn}
        onChange={(drawn) => change({ drawn })}
      />
      {!draft.drawn && (
        <TextField
          label={t("competition.seeds")}
          {...NUMBER}
          placeholder={t("theme.auto")}
          value={draft.seeds}
          onChange={(seeds) => change({ seeds })}
        />
      )}
    </>
  );
}
