import { useId, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "wouter";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import type { Schemas } from "../api/types";
import { runJob, useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { OntoFixtures } from "../competition/lazily";
import { Form } from "../ui/Form";
import { Select, TextField } from "../ui/fields";
import { Working } from "../ui/Page";
import { speltAsBefore } from "./competitions";
import { ImportReport, type Report } from "./ImportReport";

const EMPTY = {
  competition: "",
  rows: "" as "" | "results" | "points",
  sheet: "",
  format: "",
  encoding: "",
  columns: "",
};
const MORE = {
  sheet: "",
  columns: "winner=Sieger, score=Ergebnis",
  format: "best-of-5",
  encoding: "windows-1250",
};

type Options = Omit<Schemas["Import"], "upload">;

/** By the key of its job, so that a repeat is the same request. */
const uploads = new Map<string, string>();

async function upload(file: File) {
  // With the browser's own `fetch`, since a large file may take any time.
  const request = {
    body: file as never,
    bodySerializer: () => file,
    headers: authorization(),
    fetch: (sent: Request) => fetch(sent),
  };
  return (await bodyOf(api.POST("/api/v1/uploads", request))).id;
}

function optionsIn({ columns, ...texts }: typeof EMPTY): Options {
  const pairs = columns
    .split(/[,;]/)
    .filter((pair) => pair.trim())
    .map((pair) => pair.split("=").map((part) => part.trim()));
  const given = Object.entries(texts).filter(([, text]) => text.trim());
  return {
    type: "import",
    ...Object.fromEntries(given),
    columns: pairs.length
      ? Object.fromEntries(pairs.map(([column, header = ""]) => [column, header]))
      : null,
  };
}

export function NewImport() {
  const { t } = useTranslation();
  const [id, named] = [useId(), useSearchParams()[0].get("competition") ?? ""];
  const [draft, change] = useDraft(`import${named}`, { ...EMPTY, competition: named });
  const [file, setFile] = useState<File>();
  const [{ report }, show, forgetReport] = useDraft<{ report?: Report }>("import report", {});
  const importing = useWrite(
    "import",
    async (options: Options, key) => {
      // A reload loses the file. Importing it again stores nothing twice.
      if (!file) return undefined;
      if (!uploads.has(key)) uploads.set(key, await upload(file));
      const uploaded = uploads.get(key) as string;
      return runJob<Report>({ ...options, upload: uploaded }, uploaded);
    },
    (done) => show({ report: done }),
  );
  const about = file && [file.name, file.size, file.lastModified];

  async function start() {
    forgetReport();
    const competition = (await speltAsBefore(draft.competition)) ?? "";
    importing.write(optionsIn({ ...draft, competition }));
  }

  return (
    <>
      <Form
        action={t("season.import.start")}
        onSubmit={start}
        request={importing}
        entered={[draft, about]}
        error={importing.error}
      >
        <p className="muted">{t("season.import.note")}</p>
        <div className="field">
          <label htmlFor={id}>{t("season.import.file")}</label>
          <input
            id={id}
            type="file"
            required
            onChange={({ target }) => setFile(target.files?.[0])}
          />
        </div>
        <TextField
          label={t("season.competition")}
          value={draft.competition}
          onChange={(competition) => change({ competition })}
        />
        <OntoFixtures name={draft.competition} />
        <details>
          <summary>{t("season.import.more")}</summary>
          <div className="stack">
            <Select
              label={t("season.import.rows")}
              value={draft.rows}
              options={[
                ["", t("theme.auto")],
                ["results", t("season.import.results")],
                ["points", t("season.import.points")],
              ]}
              onChange={(rows) => change({ rows })}
            />
            {(Object.keys(MORE) as (keyof typeof MORE)[]).map((name) => (
              <TextField
                key={name}
                label={t(`season.import.${name}`)}
                placeholder={MORE[name]}
                value={draft[name]}
                onChange={(text) => change({ [name]: text })}
              />
            ))}
          </div>
        </details>
        {importing.busy && <Working>{t("season.import.working")}</Working>}
      </Form>
      {report && <ImportReport report={report} />}
    </>
  );
}
