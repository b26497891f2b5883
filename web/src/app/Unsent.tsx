/** The writes that the service has not confirmed, and the choice to make if it will not. */

import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "wouter";
import { cache } from "../api/cache";
import {
  discard,
  mayBeAdded,
  problemIn,
  type Queue,
  queues,
  release,
  setbacks,
  skipFirst,
  useQueue,
} from "../api/outbox";
import type { Game } from "../api/types";
import { confirmed } from "../ui/Confirmation";
import { Refusal } from "../ui/Refusal";
import { useSharedValue } from "./sharedValues";

/** A write is usually confirmed within this, and the page then never says that it waits. */
const CONFIRMED_WITHIN_MS = 300;
const MOST_LISTED = 10;

/** Whether writes have waited long enough to be worth showing. */
export function useIsLate({ writes }: Queue, after = CONFIRMED_WITHIN_MS) {
  const [since, [, lookAgain]] = [writes[0]?.at, useState(0)];
  const isLate = since !== undefined && Date.now() - since >= after;
  useEffect(() => {
    if (since === undefined || isLate) return;
    const timer = setInterval(() => lookAgain(Date.now()), CONFIRMED_WITHIN_MS / 3);
    return () => clearInterval(timer);
  }, [since, isLate]);
  return isLate;
}

/** Every queue that waits, whichever screen its writes were made on. */
export function AllUnsent() {
  return useSharedValue(queues).map(([name, queue]) => <InFrame key={name} {...{ name, queue }} />);
}

function InFrame({ name, queue }: { name: string; queue: Queue }) {
  const [[path], isLate, setback] = [
    useLocation(),
    useIsLate(queue),
    useSharedValue(setbacks)[name],
  ];
  const { writes, screen, hold } = queue;
  const isHere = path === screen?.path || `${path}/`.startsWith(`/games/${name}/`);
  const isWorking = writes[0]?.call?.isSlow && !setback;
  if (!hold && (!isLate || isWorking)) return null;
  const way = screen ?? { title: name, path: `/games/${name}` };
  return <Unsent name={name} elsewhere={isHere ? undefined : way} />;
}

type Props = { name: string; elsewhere?: Queue["screen"] };

/** Writes that somebody else has overtaken are decided only where their game can be seen. */
export function Unsent({ name, elsewhere }: Props) {
  const { t } = useTranslation();
  const queue = useQueue(name);
  const { writes, hold } = queue;
  const count = writes.length;
  const why = hold?.why === "moved" && !mayBeAdded(queue) ? "refused" : hold?.why;
  const all = writes.map(({ words }) => words);
  // There is room for a few: the latest, or once the queue has stopped, those to decide on first.
  const first = (hold ? all : all.reverse()).slice(0, MOST_LISTED);
  const list = first.join(" · ") + (count > MOST_LISTED ? " …" : "");
  const heading = why === "failed" ? "unsent.unsure" : hold ? "unsent.held" : "unsent.count";
  const action = (label: string, act: (name: string) => void) => (
    <button type="button" onClick={() => act(name)}>
      {label}
    </button>
  );
  const addAnyway = () => release(name, cache.getQueryData<Game>(["game", name])?.version);

  async function discardAll() {
    const question = t("unsent.discardQuestion", { all: count, list });
    if (count === 1 || (await confirmed(question, t("unsent.discard")))) discard(name);
  }

  return (
    <div className="unsent notice">
      {elsewhere && (
        <Link href={elsewhere.path} className="name">
          {elsewhere.title}
        </Link>
      )}
      {hold && <Refusal error={why === "moved" ? t("unsent.moved") : problemIn(hold)} />}
      <p className="waiting" role="status">
        <strong>{t(heading, { count })}</strong> <span>{list}</span>
      </p>
      {hold && !(why === "moved" && elsewhere) && (
        <div className="row">
          {why === "moved" && action(t("unsent.add"), addAnyway)}
          {(why === "denied" || why === "failed") && action(t("retry"), release)}
          {why !== "denied" && count > 1 && action(t("unsent.skip"), skipFirst)}
          {action(t("unsent.discard"), discardAll)}
        </div>
      )}
    </div>
  );
}
