import { useTranslation } from "react-i18next";
import { ifPrompt } from "../api/client";
import { usePlayers } from "../api/reads";
import type { Game } from "../api/types";
import { useDraft } from "../app/drafts";
import { kindOf, playersOf } from "../kinds";
import { NameField, useIdentify } from "../players/NameField";
import { numbered, personIn, whichNamesake } from "../players/names";
import { useStanding } from "../plugin/reads";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { errorsByField, refusalOf } from "../ui/fieldErrors";
import { Select } from "../ui/fields";
import { Panel } from "../ui/Page";
import { useCorrection } from "./correcting";

/** Mends a name in one game. Players of one name are told apart by their order. */
export function Rename({ game }: { game: Game }) {
  const { t } = useTranslation();
  const [identify, registered = []] = [useIdentify(), usePlayers().data];
  const names = useStanding(game)?.players.map(({ name }) => name) ?? playersOf(game);
  const [draft, change, forget] = useDraft(`rename:${game.id}`, { place: 0, to: "" }, names);
  const command = useCorrection(game, "rename", forget);
  const errors = errorsByField(command.error, ["to"]);
  if (!names.length) return null;

  const labels = numbered(names);

  async function rename() {
    const [from, name] = [names[draft.place] as string, draft.to.trim()];
    const isTwin = (other: string, at: number) =>
      at !== draft.place && personIn(registered, other) === personIn(registered, name);
    const [twin, { haveMet, idAt }] = [names.find(isTwin), kindOf(game)];
    if (twin && !haveMet) return command.refuse(refusalOf("player_repeated", ["to"]));
    const both = { old: labels[draft.place], name: twin ?? name };
    const question = [
      t(twin ? "correct.joinQuestion" : "correct.renameQuestion", both),
      twin && haveMet && (await ifPrompt(haveMet(game, from, twin))) && t("correct.satTogether"),
    ];
    if (!(await confirmed(question.filter(Boolean).join(" "), t("correct.rename")))) return;
    const [to, which] = [identify(both.name), whichNamesake(names, draft.place)];
    const who = idAt?.(game, draft.place) ?? from;
    command.write({ type: "rename", from: who, to, which }, t("history.renamed", both));
  }

  return (
    <Panel title={t("correct.renameTitle")}>
      <Form
        action={t("correct.rename")}
        onSubmit={rename}
        request={command}
        entered={draft}
        error={errors.form}
      >
        <Select
          label={t("correct.wrongName")}
          value={String(draft.place)}
          options={labels.map((label, at) => [String(at), label])}
          onChange={(place) => change({ place: Number(place) })}
        />
        <NameField
          label={t("correct.rightName")}
          required
          value={draft.to}
          onChange={(to) => change({ to })}
          error={errors.to}
        />
      </Form>
    </Panel>
  );
}
