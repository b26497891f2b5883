import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import { resources } from "../locales";
import { Kept } from "./kept";

export const LANGUAGES = { en: "English", de: "Deutsch", es: "Español" };

const chosen = new Kept("language", "");

/** `?lang=` comes first, because streaming software has no switch to press. */
function preferred(): string {
  const asked = new URLSearchParams(location.search).get("lang") ?? "";
  const wishes = [asked, chosen.get(), ...navigator.languages].map((tag) => tag.slice(0, 2));
  return wishes.find((language) => language in LANGUAGES) ?? "en";
}

export function startTranslating() {
  i18next.on("languageChanged", (language) => {
    document.documentElement.lang = language;
  });
  // React escapes what it shows, so escaping here would show a name's entities.
  const interpolation = { escapeValue: false };
  i18next.use(initReactI18next).init({ resources, lng: preferred(), interpolation });
}

export function chooseLanguage(language: string) {
  chosen.set(language);
  i18next.changeLanguage(language);
}
