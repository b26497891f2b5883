import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { cache } from "../api/cache";
import { api, cutOff } from "../api/client";
import { useSharedValue } from "./sharedValues";

const ASK_AGAIN_MS = 3_000;

/** Says so while the service does not answer, since all that the page shows may then be old. */
export function Connection({ isSilent }: { isSilent?: boolean }) {
  const { t } = useTranslation();
  const isCutOff = useSharedValue(cutOff);

  useEffect(() => {
    if (!isCutOff) return;
    const timer = setInterval(() => api.GET("/api/v1/access").catch(() => {}), ASK_AGAIN_MS);
    return () => {
      clearInterval(timer);
      cache.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
    };
  }, [isCutOff]);

  return (
    <div className="connection" role="status">
      {isCutOff && !isSilent && <span>{t("game.reconnecting")}</span>}
    </div>
  );
}
