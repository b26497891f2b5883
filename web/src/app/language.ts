import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import en from "../locales/en";
import { PersistedValue } from "./sharedValues";

export const LANGUAGES = { en: "English", de: "Deutsch", es: "Español" };

const chosen = new PersistedValue("language", "");

/** `?lang=` comes first, because streaming software has no switch to press. */
function preferred(): string {
  const asked = new URLSearchParams(location.search).get("lang") ?? "";
  const wishes = [asked, chosen.get(), ...navigator.languages].map((tag) => tag.slice(0, 2));
  return wishes.find((language) => language in LANGUAGES) ?? "en";
}

async function load(language: string) {
  if (language === "en") return;
  const { default: words } = await (language === "de"
    ? import("../locales/de")
    : import("../locales/es"));
  i18next.addResourceBundle(language, "translation", words, true);
}

export async function startTranslating() {
  i18next.on("languageChanged", (language) => {
    document.documentElement.lang = language;
  });
  // React escapes what it shows, so escaping here would show a name's entities.
  const interpolation = { escapeValue: false };
  const resources = { en: { translation: en } };
  await i18next.use(initReactI18next).init({ resources, lng: "en", interpolation });
  await speak(preferred());
}

/** With no connection a language may not load, and the page then stays in the one that it has. */
function speak(language: string) {
  return load(language).then(
    () => i18next.changeLanguage(language),
    () => {},
  );
}

export function chooseLanguage(language: string) {
  chosen.set(language);
  speak(language);
}
