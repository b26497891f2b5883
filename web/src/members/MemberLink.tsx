import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { useAccess, useOrigin } from "../api/reads";
import { call } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import type { Competition } from "../competition/data";
import { CopyField, OnlyHere, QrCode } from "../game/Share";
import { register } from "../players/Registration";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { Panel } from "../ui/Page";
import { Refusal } from "../ui/Refusal";
import { Waiting } from "../ui/Waiting";

type Player = Schemas["Player"];

/** Every entrant's link. */
export function MemberLinks({ now }: { now: Competition }) {
  const { t } = useTranslation();
  const all = now.entrants.flatMap(({ players }) => players);
  const people = [...new Map(all.map((player) => [player.id ?? player.name, player])).values()];
  return (
    <Panel title={t("members.links")}>
      <LinksOf people={people.sort((one, other) => one.name.localeCompare(other.name))} />
    </Panel>
  );
}

export function LinksOf({ people }: { people: Player[] }) {
  const { t } = useTranslation();
  const [shown, show] = useState<number>();
  if (!useAccess().data?.token_needed)
    return (
      <p className="muted">
        {t("members.needsAToken")} <code>scorelog serve --host 0.0.0.0</code>
      </p>
    );
  // One is unfolded at a time, so that whoever is scanning their own code cannot scan another.
  return (
    <>
      <OnlyHere />
      <p className="muted">{t("members.linksNote")}</p>
      {people.map((player, at) => (
        <details key={at} open={shown === at}>
          {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button */}
          <summary
            onClick={(event) => {
              event.preventDefault();
              show(shown === at ? undefined : at);
            }}
          >
            {t("members.linkOf", player)}
          </summary>
          {shown === at &&
            (player.id ? (
              <Link id={player.id} name={player.name} />
            ) : (
              <Register name={player.name} />
            ))}
        </details>
      ))}
    </>
  );
}

function Register({ name }: { name: string }) {
  const { t } = useTranslation();
  const registering = useWrite(`member:${name}`);
  return (
    <Form
      action={t("members.makeLink")}
      onSubmit={() => registering.write(register({ name }), `${t("players.add")}: ${name}`)}
      request={registering}
      error={registering.error}
    >
      <p className="muted">{t("members.registers", { name })}</p>
    </Form>
  );
}

function Link({ id, name }: { id: string; name: string }) {
  const { t } = useTranslation();
  const [params, queryKey] = [{ path: { id } }, ["access", id, "member-key"]];
  const [[isRevoked, setRevoked], origin] = [useState(false), useOrigin()];
  const found = useQuery({
    queryKey,
    queryFn: () =>
      bodyOf(api.GET("/api/v1/players/{id}/key", { params, headers: authorization() })),
  });
  const revoking = useWrite(`revoke:${id}`, {
    onStored: (key) => cache.setQueryData(queryKey, key),
    onSeen: () => setRevoked(true),
  });

  async function revoke() {
    if (await confirmed(t("members.revokeQuestion", { name }), t("members.revoke")))
      revoking.write(
        call("delete", "/api/v1/players/{id}/key", { params }),
        `${t("members.revoke")}: ${name}`,
      );
  }

  if (!found.data) return <Waiting query={found} />;
  const [label, url] = [t("members.linkOf", { name }), `${origin}/me#member=${found.data.key}`];
  return (
    <div className="stack">
      <QrCode label={label} url={url} />
      <CopyField label={label} text={url} />
      <p role="status">{isRevoked && t("members.revoked")}</p>
      <button type="button" onClick={revoke} aria-disabled={revoking.busy}>
        {t("members.revoke")}
      </button>
      <Refusal error={revoking.error} />
    </div>
  );
}
