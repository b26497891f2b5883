/** The date, title and competition of a poker table or a night. */

import { useId } from "react";
import { useTranslation } from "react-i18next";
import type { Night, Table } from "../api/types";
import { useDraft } from "../app/drafts";
import { useCompetitions } from "../season/competitions";
import { DateField } from "../ui/DateField";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { useCorrection } from "./correcting";

export const NO_DETAILS = { date: "", title: "", competition: "" };
export const MONEY_DETAILS = { currency: "", usual_buy_in: "" };

type Details = typeof NO_DETAILS & Partial<typeof MONEY_DETAILS>;
type Props = {
  draft: Details;
  change: (fields: Partial<Details>) => void;
  error?: Error;
  storedDate?: string | null;
};

/** What is left empty is sent as null. */
export const asSent = <Typed extends Record<string, string>>(typed: Typed) =>
  Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, text.trim() || null]));

export const detailErrors = (error?: Error) =>
  errorsByField(error, Object.keys({ ...NO_DETAILS, ...MONEY_DETAILS }));

export function DetailFields({ draft, change, error, storedDate }: Props) {
  const { t } = useTranslation();
  const [list, competitions, errors] = [useId(), useCompetitions().data, detailErrors(error)];
  const field = (name: keyof Details) => ({
    value: draft[name] ?? "",
    onChange: (text: string) => change({ [name]: text }),
    error: errors[name],
  });
  return (
    <>
      {"currency" in draft && (
        <div className="pair">
          <TextField label={t("ledger.usual")} inputMode="decimal" {...field("usual_buy_in")} />
          <TextField
            label={t("ledger.currency")}
            required
            autoCapitalize="characters"
            placeholder="EUR, USD, GBP"
            {...field("currency")}
          />
        </div>
      )}
      <TextField label={t("ledger.season")} list={list} {...field("competition")} />
      <datalist id={list}>
        {competitions?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="pair">
        <DateField label={t("correct.date")} stored={storedDate} {...field("date")} />
        <TextField label={t("correct.matchTitle")} {...field("title")} />
      </div>
    </>
  );
}

/** Only what has been typed over is sent, so another device's changes stay. */
export function AmendDetails({ game, hasMoney }: { game: Table | Night; hasMoney?: boolean }) {
  const { t } = useTranslation();
  const names = Object.keys({ ...NO_DETAILS, ...(hasMoney && MONEY_DETAILS) });
  const stored = names.map((name) => [name, game.state[name as "title"] ?? ""]);
  const [typed, change, forget] = useDraft<Partial<Details>>(`details:${game.id}`, {}, stored);
  const command = useCorrection(game, "amend", forget);
  return (
    <Panel title={t("ledger.detailsTitle")}>
      <Form
        action={t("correct.details")}
        onSubmit={() => command.write({ type: "amend", ...asSent(typed) }, t("history.amended"))}
        request={command}
        entered={typed}
        error={detailErrors(command.error).form}
      >
        <DetailFields
          draft={{ ...Object.fromEntries(stored), ...typed }}
          change={change}
          error={command.error}
          storedDate={game.state.date}
        />
      </Form>
    </Panel>
  );
}
