/** A refusal in the page's language, from its code. */

import type { TFunction } from "i18next";
import { isRefusal, Problem } from "../api/client";
import general from "../locales/general.json";

/** Parameters whose values are words of the API, with where their phrases are. */
const WORDS: Record<string, string> = {
  box: "dice.box",
  boxes: "dice.box",
  status: "tennis.status",
};

/** Only a code that the page has never heard of, such as a plug-in's, keeps the service's words. */
export function phraseOf(error: Error, t: TFunction): string {
  if (!(error instanceof Problem)) return t("unreachable");
  // Only a proxy answers with no code.
  if (!error.code && error.status === 500) return t("errors.crashed");
  if (!error.code) return t(isRefusal(error) ? "errors.malformed" : "unreachable");
  const { code, params, message } = error;
  const kind = Object.entries(general).find(([, codes]) => codes.includes(code))?.[0];
  const replace = Object.fromEntries(
    Object.entries(params).map(([name, value]) => {
      const words = [value]
        .flat()
        .map((one) => (WORDS[name] ? t(`${WORDS[name]}.${one}`, `${one}`) : one));
      return [name, words.join(["points", "expected", "given"].includes(name) ? "-" : ", ")];
    }),
  );
  return t(`errors.${kind ?? code}`, { replace, defaultValue: "" }) || message;
}
