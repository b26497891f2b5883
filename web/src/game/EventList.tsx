import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { FOR_GOOD } from "../api/cache";
import { readEvents, usePlayers } from "../api/reads";
import type { Game, Schemas } from "../api/types";
import { formatMoment } from "../app/formats";
import { kindOf } from "../kinds";
import { Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { describeEvent } from "./describeEvent";

const PAGE = 20;
/** How far on to look for an undo of what is shown. It is the most that one request gives. */
const LOOK_AHEAD = 1_000;

type Props = { game: Game; at: number; hideLater: boolean; onPick: (version: number) => void };

const isUndoneIn = (events: Schemas["StoredEvent"][], { version, type }: Schemas["StoredEvent"]) =>
  type !== "Undone" &&
  type !== "NameErased" &&
  events.some(
    (undo) => undo.type === "Undone" && Number(undo.data.to) < version && version < undo.version,
  );

/** The page of events that holds `at`, newest first. Pages count back from the latest event. */
export function EventList({ game, at, hideLater, onPick }: Props) {
  const { t } = useTranslation();
  const last = Math.max(at + ((game.version - at) % PAGE), 1);
  const first = Math.max(last - PAGE + 1, 1);
  const end = Math.max(Math.min(first + LOOK_AHEAD - 1, game.version), 1);
  const events = useQuery({
    queryKey: ["events", game.id, first, end],
    queryFn: () => readEvents(game.id, first, end),
    placeholderData: keepPreviousData,
    ...FOR_GOOD,
  });
  const [{ AtEvent }, players] = [kindOf(game), usePlayers().data];
  const shown = events.data
    ?.filter(({ version }) => first <= version && version <= (hideLater ? at : last))
    .reverse();

  function words(event: Schemas["StoredEvent"]) {
    const by = players?.find(({ id }) => id === event.by)?.name;
    const text = [describeEvent(event, game, t), by && `(${by})`].filter(Boolean).join(" ");
    if (isUndoneIn(events.data ?? [], event)) {
      return (
        <span>
          <s>{text}</s> <span className="muted">{t("history.takenBack")}</span>
        </span>
      );
    }
    return (
      <span>
        {text} {AtEvent && <AtEvent game={game} version={event.version} />}
      </span>
    );
  }

  return (
    <Panel title={t("history.events")}>
      {!shown && <Waiting query={events} />}
      <ol className="events">
        {shown?.map((event) => (
          <li key={event.version} className={event.version > at ? "muted" : undefined}>
            <button
              type="button"
              aria-current={event.version === at ? "step" : undefined}
              onClick={() => onPick(event.version)}
            >
              <span className="muted">{event.version}</span>
              {words(event)}
              <time className="muted" dateTime={event.at}>
                {formatMoment(event.at, { timeStyle: "short" })}
              </time>
            </button>
          </li>
        ))}
      </ol>
      {game.version > PAGE && (
        <div className="row" data-repeats>
          <button type="button" disabled={last <= PAGE} onClick={() => onPick(last - PAGE)}>
            {t("history.earlier")}
          </button>
          <button type="button" disabled={last >= game.version} onClick={() => onPick(last + 1)}>
            {t("history.later")}
          </button>
        </div>
      )}
    </Panel>
  );
}
