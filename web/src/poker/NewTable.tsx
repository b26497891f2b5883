import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { useOpening } from "../api/writes";
import { useDraft } from "../app/drafts";
import { asSent, DetailFields, detailErrors, NO_DETAILS } from "../game/details";
import { Form } from "../ui/Form";
import { Select } from "../ui/fields";
import { CompareForm } from "./CompareForm";
import { rulesName } from "./wording";

function useRulesChoice(initial: string) {
  const { t } = useTranslation();
  const [{ rules }, change] = useDraft(`rules:${initial}`, { rules: initial });
  const { data: shipped = [{ name: initial }] } = useQuery({
    queryKey: ["poker rules"],
    queryFn: () => bodyOf(api.GET("/api/v1/poker/rules")),
    ...FOR_GOOD,
  });
  const field = (
    <Select
      label={t("poker.rulesLabel")}
      value={rules}
      options={shipped.map((each) => [each.name ?? "", rulesName(each, t)])}
      onChange={(name) => change({ rules: name })}
    />
  );
  return { rules, field, deck: shipped.find(({ name }) => name === rules)?.deck };
}

export function NewTable() {
  const { t } = useTranslation();
  const [draft, change, forget] = useDraft("table details", NO_DETAILS);
  const opening = useOpening("table", "", forget);
  const { rules, field } = useRulesChoice("holdem");
  return (
    <Form
      action={t("begin")}
      request={opening}
      error={detailErrors(opening.error).form}
      onSubmit={() => opening.write({ kind: "poker", rules, ...asSent(draft) })}
    >
      <p className="muted">{t("poker.tableNote")}</p>
      {field}
      <DetailFields {...{ draft, change }} error={opening.error} />
    </Form>
  );
}

export function NewComparison() {
  const opening = useOpening("comparison");
  const { rules, field, deck } = useRulesChoice("aces-high");
  return (
    <CompareForm
      name="comparison"
      deck={deck}
      request={opening}
      onCompare={(command) => opening.write({ kind: "poker", rules, commands: [command] })}
    >
      {field}
    </CompareForm>
  );
}
