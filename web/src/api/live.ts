import { useEffect, useState } from "react";
import { rememberGame } from "./cache";

const RECONNECT_MS = 2_000;

/** Keeps the cached game up to date, and says whether the stream is broken. */
export function useLive(id: string): { broken: boolean } {
  const [broken, setBroken] = useState(false);

  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;

    function disconnect() {
      clearTimeout(timer);
      source?.close();
    }

    function connect() {
      disconnect();
      // A browser allows six connections a host, so a tab that nobody sees gives its own up.
      if (document.hidden) return;
      source = new EventSource(`/api/v1/games/${id}/live`);
      source.onopen = () => setBroken(false);
      source.onmessage = (message) => rememberGame(JSON.parse(message.data));
      source.onerror = () => {
        // EventSource gives up for good after an error status, such as a restarting service's.
        disconnect();
        setBroken(true);
        timer = window.setTimeout(connect, RECONNECT_MS);
      };
    }

    connect();
    document.addEventListener("visibilitychange", connect);
    addEventListener("online", connect);
    return () => {
      disconnect();
      document.removeEventListener("visibilitychange", connect);
      removeEventListener("online", connect);
    };
  }, [id]);

  return { broken };
}
