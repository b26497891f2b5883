import { useTranslation } from "react-i18next";
import { useEvents } from "../api/reads";
import type { Game } from "../api/types";
import { formatMoment } from "../app/formats";
import { Panel } from "../ui/Page";
import { Waiting } from "../ui/Waiting";
import { describeEvent } from "./describeEvent";

const PAGE = 20;

type Props = { game: Game; at: number; hideLater: boolean; onPick: (version: number) => void };

/** The page of events that holds `at`, newest first. Pages count back from the latest event. */
export function EventList({ game, at, hideLater, onPick }: Props) {
  const { t } = useTranslation();
  const last = Math.max(at + ((game.version - at) % PAGE), 1);
  const events = useEvents(game.id, last, PAGE);
  const shown = events.data?.items.filter((event) => !hideLater || event.version <= at).reverse();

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
              <span>{describeEvent(event, game, t)}</span>
              <time className="muted" dateTime={event.at}>
                {formatMoment(event.at, { timeStyle: "short" })}
              </time>
            </button>
          </li>
        ))}
      </ol>
      {game.version > PAGE && (
        <div className="row">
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
