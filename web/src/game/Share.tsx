import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useId, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { renderSVG } from "uqr";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { useAccess, useOrigin, useReadsAll } from "../api/reads";
import { watchKeys } from "../api/secrets";
import type { Game } from "../api/types";
import { kindOf } from "../kinds";
import { useStanding } from "../plugin/reads";
import { Download } from "../ui/Download";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function Share({ game, mayScore }: { game: Game; mayScore: boolean }) {
  const { t, i18n } = useTranslation();
  const address = `${useOrigin()}/games/${game.id}`;
  const files = `/api/v1/games/${game.id}`;
  const [{ pad, sharing, ...kind }, standing] = [kindOf(game), useStanding(game)];
  const seated = standing?.turn
    ? standing.players.map(({ name }, at) => ({ name, seat: at + 1 }))
    : [];
  const seats = kind.seats?.(game) ?? seated;
  const { fragment, note } = useWatchKey("games", game.id, mayScore);
  return (
    <>
      <OnlyHere />
      <div className="columns">
        <Panel title={t("share.watch")}>
          <p className="muted">
            {t("share.watchNote")} {note}
          </p>
          <QrCode label={t("share.watchLink")} url={address + fragment} />
          <CopyField label={t("share.watchLink")} text={address + fragment} />
        </Panel>
        {mayScore && !game.stuck && (
          <Panel title={t("share.score")}>
            <p className="muted">
              {t(game.id.startsWith("fx-") ? "members.fixtureScoreNote" : "share.scoreNote")}
            </p>
            <ScoringLink
              id={game.id}
              address={pad ? `${address}/score` : address}
              summary={t("share.reveal")}
              label={t("share.scoreLink")}
            />
          </Panel>
        )}
        {mayScore && seats.length > 1 && (
          <Panel title={t("share.seats")}>
            <p className="muted">{t("share.seatsNote")}</p>
            {seats.map(({ seat, name }) => (
              <ScoringLink
                key={seat}
                id={game.id}
                address={address}
                seat={seat}
                summary={t("share.revealSeat", { name })}
                label={t("share.seatLink", { name })}
              />
            ))}
          </Panel>
        )}
        {sharing?.hasOverlay && (
          <Panel title={t("share.overlay")}>
            <p className="muted">{t("share.overlayNote")}</p>
            <CopyField
              label={t("share.overlayLink")}
              text={`${address}/overlay?lang=${i18n.language}${fragment}`}
            />
          </Panel>
        )}
        <Files receipt={`${files}/receipt`}>
          {sharing && (
            <Download href={`${files}/${sharing.table.file}`}>{t(sharing.table.label)}</Download>
          )}
        </Files>
      </div>
    </>
  );
}

/** What a link for watching needs on a private service, and the words for who can open it. */
export function useWatchKey(of: "games" | "competitions", id: string, mayAsk: boolean) {
  const { t } = useTranslation();
  const isPrivate = Boolean(useAccess().data?.private);
  const options = { params: { path: { id } }, headers: authorization(id) };
  const asked = useQuery({
    queryKey: ["access", of, id, "watch-key"],
    queryFn: () => bodyOf(api.GET(`/api/v1/${of}/{id}/watch-key`, options)),
    enabled: isPrivate && mayAsk,
  });
  const key = isPrivate && (asked.data?.key ?? watchKeys.of(`${of}/${id}`));
  const note = isPrivate && t(key ? "members.watchKeyNote" : "members.onlyMembersNote");
  return { fragment: key ? `#watch=${key}` : "", note };
}

/** Says so where the page's own address is of no use to another device. */
export function OnlyHere() {
  const { t } = useTranslation();
  if (!LOOPBACK.test(new URL(useOrigin()).hostname)) return null;
  return (
    <p className="notice">
      {t("share.onlyHere")} <code>scorelog serve --host 0.0.0.0</code>
    </p>
  );
}

type LinkProps = { id: string; address: string; seat?: number; summary: string; label: string };

/** Folded away, so that whoever is scanning one code cannot scan this one too. */
function ScoringLink({ id, address, seat, summary, label }: LinkProps) {
  const params = { path: { id }, query: { seat } };
  const key = useQuery({
    queryKey: ["access", id, "key", seat],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/games/{id}/key", { params, headers: authorization(id) })),
  });
  if (!key.data) return <Waiting query={key} />;
  const parts = [seat && `seat=${seat}`, key.data.scorer_key && `key=${key.data.scorer_key}`];
  const url = [address, parts.filter(Boolean).join("&")].filter(Boolean).join("#");
  return (
    <details>
      <summary>{summary}</summary>
      <div className="stack">
        <QrCode label={label} url={url} />
        <CopyField label={label} text={url} />
      </div>
    </details>
  );
}

function PublicKey() {
  const { t } = useTranslation();
  const found = useQuery({
    queryKey: ["signing-key"],
    queryFn: () => bodyOf(api.GET("/api/v1/signing-key")),
  });
  if (!found.data) return <Waiting query={found} />;
  return found.data.key && <CopyField label={t("share.publicKey")} text={found.data.key} />;
}

export function QrCode({ label, url }: { label: string; url: string }) {
  const { t } = useTranslation();
  const image = `data:image/svg+xml,${encodeURIComponent(renderSVG(url, { border: 4, ecc: "M" }))}`;
  return <img className="qr" src={image} alt={t("share.qr", { label })} />;
}

export function CopyField({ label, text }: { label: string; text: string }) {
  const { t } = useTranslation();
  const [id, input] = [useId(), useRef<HTMLInputElement & HTMLTextAreaElement>(null)];
  const [copied, setCopied] = useState(false);
  const lines = text.split("\n").length;

  // `navigator.clipboard` is missing on plain HTTP.
  function copy() {
    input.current?.select();
    setCopied(document.execCommand("copy"));
  }

  const button = (
    <button type="button" onClick={copy} onBlur={() => setCopied(false)} aria-live="polite">
      {copied ? t("share.copied") : t("share.copy")}
    </button>
  );
  if (lines === 1)
    return <TextField label={label} ref={input} value={text} readOnly addon={button} />;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} ref={input} rows={Math.min(lines, 4)} value={text} readOnly />
      {button}
    </div>
  );
}

/** The receipt with the key that checks it, and the links to any other files. */
export function Files({ receipt, children }: { receipt: string; children: ReactNode }) {
  const { t } = useTranslation();
  const readsAll = useReadsAll();
  return (
    <Panel title={t("share.files")}>
      <p className="muted">
        {t("share.receiptNote")} <code>scorelog verify FILE --key KEY</code>
      </p>
      {readsAll && <PublicKey />}
      <div className="row">
        <Download href={receipt}>{t("share.receipt")}</Download>
        {children}
      </div>
    </Panel>
  );
}
