import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Schemas } from "../api/types";
import { useOpening } from "../api/writes";
import { useDraft } from "../app/drafts";
import { WithAccess } from "../app/WithAccess";
import { kindName } from "../kinds";
import { useLineUp } from "../players/NameField";
import { Form } from "../ui/Form";
import { errorsByField } from "../ui/fieldErrors";
import { Page } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { Fields } from "./Fields";
import { usePluginKinds } from "./reads";
import { formOf, jsonOf, pathsIn, type Typed } from "./schema";

/** The form that opens a plug-in's game, made from the schema of its opening. */
export function NewGame({ kind }: { kind: string }) {
  const { t } = useTranslation();
  const kinds = usePluginKinds();
  const found = kinds.data?.find((it) => it.kind === kind);
  if (!kinds.data) return <Waiting query={kinds} />;
  return (
    <Page title={found ? kindName(kind, t) : t("notFound")} narrow>
      {found ? (
        <WithAccess>
          <Opening {...found} />
        </WithAccess>
      ) : (
        <Link href="/">{t("allGames")}</Link>
      )}
    </Page>
  );
}

function Opening({ kind, opening }: Schemas["Kind"]) {
  const { t } = useTranslation();
  const [typed, change] = useDraft<Typed>(`new:${kind}`, {});
  const [field, writing] = [formOf(opening, typed, ["kind"]), useOpening(`new:${kind}`)];
  const errors = errorsByField(writing.error, pathsIn(field));
  const lineUp = useLineUp();

  async function open() {
    const given = jsonOf(field) as { players?: unknown };
    const names = Array.isArray(given.players) ? given.players : [];
    const areNames = names.length > 0 && names.every((name) => name && typeof name === "string");
    const players = areNames ? await lineUp(names, false) : given.players;
    if (players || !areNames) writing.write({ ...given, players, kind } as Schemas["Opening"]);
  }

  return (
    <Form
      action={t("plugin.start")}
      onSubmit={open}
      request={writing}
      entered={typed}
      error={errors.form}
    >
      <Fields {...{ field, change, errors }} />
    </Form>
  );
}
