import { useMutation } from "@tanstack/react-query";
import { useId, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "wouter";
import { api, bodyOf, isRefusal, Problem } from "../api/client";
import { authorization } from "../api/credentials";
import { RESEND_MS } from "../api/outbox";
import { job, type Request as Queued } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { useDraft } from "../app/drafts";
import { OntoFixtures } from "../competition/mentions";
import { Form } from "../ui/Form";
import { Select, TextField } from "../ui/fields";
import { Working } from "../ui/Page";
import { Assumptions } from "./Assumptions";
import { speltAsBefore } from "./competitions";
import { differing, ImportReport, type Report, TakeBack } from "./ImportReport";

const EMPTY = {
  competition: "",
  rows: "" as "" | "results" | "points",
  sheet: "",
  format: "",
  view: "",
  dates: "",
  file: "",
  encoding: "",
  columns: "",
  currency: "",
  cents: "",
};
const MORE = {
  sheet: "",
  columns: "winner=Sieger, score=Ergebnis",
  format: "best-of-5",
  encoding: "windows-1250",
  currency: "EUR",
};

type Options = Omit<Schemas["Import"], "upload">;

const optionsOf = ({ call }: Queued) => ((call?.options ?? {}) as { body: Schemas["Import"] }).body;

async function upload(file: Blob) {
  // With the browser's own `fetch`, since a large file may take any time.
  const request = {
    body: file as never,
    bodySerializer: () => file,
    headers: authorization(),
    fetch: (sent: Request) => fetch(sent),
  };
  return (await bodyOf(api.POST("/api/v1/uploads", request))).id;
}

function optionsIn({ columns, file: _, cents, ...texts }: typeof EMPTY): Options {
  const pairs = columns
    .split(/[,;]/)
    .filter((pair) => pair.trim())
    .map((pair) => pair.split("=").map((part) => part.trim()));
  const given = Object.entries(texts).filter(([, text]) => text.trim());
  return {
    type: "import",
    ...Object.fromEntries(given),
    cents: cents === "cents" || null,
    columns: pairs.length
      ? Object.fromEntries(pairs.map(([column, header = ""]) => [column, header]))
      : null,
  };
}

export function NewImport() {
  const { t } = useTranslation();
  const [id, named] = [useId(), useSearchParams()[0].get("competition") ?? ""];
  const [draft, change] = useDraft(`import${named}`, { ...EMPTY, competition: named });
  const [[file, setFile], input] = [useState<File>(), useRef<HTMLInputElement>(null)];
  const content = useRef<Blob>(undefined);
  const [{ report }, show, forgetReport] = useDraft<{ report?: Report }>("import report", {});
  const [preview, setPreview] = useState<{ report: Report; of: string }>();
  const importing = useWrite<Report>("import", {
    onStored: (done, request) => void (optionsOf(request).dry_run || show({ report: done })),
    onSeen(done, request) {
      const { dry_run, update: _, upload: __, ...options } = optionsOf(request);
      setPreview(dry_run ? { report: done, of: JSON.stringify(options) } : undefined);
    },
  });
  // A file cannot wait in the outbox, so its job is queued once it has gone up.
  const uploading = useMutation({
    mutationFn: (_: Options) => upload(content.current as Blob),
    retry: (failures, error) => !isRefusal(error) && failures < 3,
    retryDelay: RESEND_MS,
    onSuccess: (id, options) =>
      importing.write(job({ ...options, upload: id }), `${t("start.import")}: ${draft.file}`),
    onError: (error) =>
      importing.refuse(error instanceof Problem ? error : new Problem(503, "", "not_uploaded")),
  });
  const busy = uploading.isPending || importing.busy;
  const send = (options: Options) => busy || uploading.mutate(options);
  const about = file && [file.name, file.size, file.lastModified];
  const isPreviewed = preview?.of === JSON.stringify(optionsIn(draft));

  function choose(chosen?: File) {
    // What was answered of one sheet says nothing of another.
    if (chosen && chosen.name !== draft.file)
      change({ view: "", dates: "", cents: "", currency: "", file: chosen.name });
    setFile(chosen);
    setPreview(undefined);
  }

  /** A browser does not read a file that has changed since it was chosen. */
  async function read(options: Partial<Options>) {
    forgetReport();
    try {
      content.current = new Blob([await (file as File).arrayBuffer()]);
      const competition = (await speltAsBefore(draft.competition)) ?? "";
      change({ competition });
      send({ ...optionsIn({ ...draft, competition }), ...options });
    } catch {
      if (input.current) input.current.value = "";
      setPreview(undefined);
      importing.refuse(new Problem(422, "", "file_changed"));
    }
  }

  function assume(fields: Partial<typeof EMPTY>) {
    change(fields);
    send({ ...optionsIn({ ...draft, ...fields }), dry_run: true });
  }

  return (
    <>
      <Form
        action={t("season.import.look")}
        onSubmit={() => read({ dry_run: true })}
        request={{ ...importing, busy }}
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
            ref={input}
            // Otherwise the same file, mended and chosen again, would count as no change.
            onClick={({ currentTarget }) => {
              currentTarget.value = "";
              choose();
            }}
            onChange={({ target }) => choose(target.files?.[0])}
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
        {busy && <Working>{t("season.import.working")}</Working>}
      </Form>
      {preview && isPreviewed && (
        <ImportReport report={preview.report} isPreview>
          <Assumptions report={preview.report} chosen={draft} change={assume} />
          <div className="row">
            <button type="button" className="primary" aria-disabled={busy} onClick={() => read({})}>
              {t("season.import.start")}
            </button>
            {differing(preview.report) > 0 && (
              <button type="button" aria-disabled={busy} onClick={() => read({ update: true })}>
                {t("season.import.update", { count: differing(preview.report) })}
              </button>
            )}
          </div>
        </ImportReport>
      )}
      {report && (
        <ImportReport report={report}>
          {report.id && <TakeBack key={report.id} id={report.id} />}
        </ImportReport>
      )}
    </>
  );
}
