import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { authorization } from "../api/credentials";
import { call } from "../api/sending";
import type { Schemas } from "../api/types";
import { useWrite } from "../api/writes";
import { formatList } from "../app/formats";
import { SharedValue, useSharedValue } from "../app/sharedValues";
import { playerPath } from "../players/names";
import { confirmed } from "../ui/Confirmation";
import { Form } from "../ui/Form";
import { Panel, Working } from "../ui/Page";
import { LinksOf } from "./MemberLink";

type Report = Schemas["ErasureReport"];

const PATH = "/api/v1/players/{id}/erase";
/** The latest erasure, which is told of on the stand-in's page. */
const erased = new SharedValue<Report | undefined>(undefined);

/** What the host can do about a person: give them their link, and erase them. */
export function Membership({ player }: { player: Schemas["Player"] }) {
  const { t } = useTranslation();
  const latest = useSharedValue(erased);
  if (latest?.stand_in === player.name)
    return (
      <Panel title={t("erase.title")}>
        <p role="status">
          {t(latest.done ? "erase.done" : "erase.underWay", { name: latest.stand_in })}
        </p>
        {latest.left?.map((text) => (
          <p key={text} className="notice" lang="en">
            {text}
          </p>
        ))}
      </Panel>
    );
  return (
    <>
      <Panel title={t("members.link")}>
        <LinksOf people={[player]} />
      </Panel>
      <Erase id={player.id ?? player.name} />
    </>
  );
}

/** It first shows what it would touch, and then asks. */
function Erase({ id }: { id: string }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const looking = useMutation({
    mutationFn: () => {
      const params = { path: { id }, query: { dry_run: true } };
      // A large store takes longer to search than other requests are given.
      return bodyOf(
        api.POST(PATH, { params, headers: authorization(), fetch: (sent: Request) => fetch(sent) }),
      );
    },
  });
  const erasing = useWrite<Report>(`erase:${id}`, {
    onStored: () => cache.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== "access" }),
    onSeen(report) {
      erased.set(report);
      navigate(playerPath(report.stand_in), { replace: true });
    },
  });
  const plan = looking.data;

  async function erase(names: string[] = []) {
    if (await confirmed(t("erase.question", { names: formatList(names) }), t("erase.erase")))
      erasing.write(call("post", PATH, { params: { path: { id } } }, true), t("erase.title"));
  }

  return (
    <details className="panel" open={erasing.busy || undefined}>
      <summary>{t("erase.title")}</summary>
      {plan ? (
        <Form
          action={t("erase.erase")}
          onSubmit={() => erase(plan.names)}
          request={erasing}
          error={erasing.error}
        >
          <Touched plan={plan} />
        </Form>
      ) : (
        <Form
          action={t("erase.look")}
          onSubmit={() => looking.isPending || looking.mutate()}
          error={looking.error ?? erasing.error}
        >
          <p className="muted">{t("erase.note")}</p>
        </Form>
      )}
      {(looking.isPending || erasing.busy) && <Working>{t("erase.working")}</Working>}
    </details>
  );
}

const MOST_TEXTS = 20;

function Touched({ plan }: { plan: Report }) {
  const { t } = useTranslation();
  const { names = [], games = [], competitions = [], texts = [], ids = [], others = [] } = plan;
  const changes = texts.map(({ id, field, before, after }) =>
    after ? `${before} → ${after}` : t("erase.stays", { id, field }),
  );
  const [first, counts] = [
    [...new Set(changes)],
    { games: games.length, competitions: competitions.length },
  ];
  return (
    <ul className="touched">
      <li>{t("erase.becomes", { names: formatList(names), name: plan.stand_in })}</li>
      <li>{t("erase.counts", counts)}</li>
      {first.slice(0, MOST_TEXTS).map((change) => (
        <li key={change}>{change}</li>
      ))}
      {first.length > MOST_TEXTS && (
        <li>{t("erase.moreTexts", { more: first.length - MOST_TEXTS })}</li>
      )}
      {others.length > 0 && <li>{t("erase.others", { names: formatList(others) })}</li>}
      {ids.length > 0 && <li>{t("erase.ids", { ids: ids.join(", ") })}</li>}
      <li>{t("erase.outOfReach")}</li>
    </ul>
  );
}
