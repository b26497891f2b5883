import { useTranslation } from "react-i18next";
import { useLeavesOut } from "../api/reads";

/** Says so where the figures of a projection lack games that are stuck. */
export function LeftOut({ projection, under }: { projection: string; under: string }) {
  const { t } = useTranslation();
  return useLeavesOut(projection, under) ? <p className="notice">{t("game.leftOut")}</p> : null;
}
