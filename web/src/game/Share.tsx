import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { renderSVG } from "uqr";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { type Game, KINDS } from "../api/types";
import { TextField } from "../ui/fields";
import { Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { peopleOf } from "../yahtzee/seats";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function Share({ game, mayScore }: { game: Game; mayScore: boolean }) {
  const { t, i18n } = useTranslation();
  const address = `${location.origin}/games/${game.id}`;
  const files = `/api/v1/games/${game.id}`;
  const isMatch = game.kind === "tennis";
  const seats = game.kind === "yahtzee" ? peopleOf(game.state) : [];
  return (
    <>
      <OnlyHere />
      <div className="columns">
        <Panel title={t("share.watch")}>
          <p className="muted">{t("share.watchNote")}</p>
          <QrCode label={t("share.watchLink")} url={address} />
          <CopyField label={t("share.watchLink")} text={address} />
        </Panel>
        {mayScore && KINDS.some((kind) => kind === game.kind) && (
          <Panel title={t("share.score")}>
            <p className="muted">{t("share.scoreNote")}</p>
            <ScoringLink
              id={game.id}
              address={isMatch ? `${address}/score` : address}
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
        {isMatch && (
          <Panel title={t("share.overlay")}>
            <p className="muted">{t("share.overlayNote")}</p>
            <CopyField
              label={t("share.overlayLink")}
              text={`${address}/overlay?lang=${i18n.language}`}
            />
          </Panel>
        )}
        <Files receipt={`${files}/receipt`}>
          {isMatch && (
            <a className="button" href={`${files}/points.csv`} download>
              {t("share.points")}
            </a>
          )}
        </Files>
      </div>
    </>
  );
}

/** Says so where the page's own address is of no use to another device. */
export function OnlyHere() {
  const { t } = useTranslation();
  if (!LOOPBACK.test(location.hostname)) return null;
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
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);

  // `navigator.clipboard` is missing on plain HTTP.
  function copy() {
    input.current?.select();
    setCopied(document.execCommand("copy"));
  }

  return (
    <TextField
      label={label}
      ref={input}
      value={text}
      readOnly
      addon={
        <button type="button" onClick={copy} onBlur={() => setCopied(false)} aria-live="polite">
          {copied ? t("share.copied") : t("share.copy")}
        </button>
      }
    />
  );
}

/** The receipt with the key that checks it, and the links to any other files. */
export function Files({ receipt, children }: { receipt: string; children: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Panel title={t("share.files")}>
      <p className="muted">
        {t("share.receiptNote")} <code>scorelog verify FILE --key KEY</code>
      </p>
      <PublicKey />
      <div className="row">
        <a className="button" href={receipt} download>
          {t("share.receipt")}
        </a>
        {children}
      </div>
    </Panel>
  );
}
