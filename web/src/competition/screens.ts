import i18next from "i18next";
import de from "../locales/de/competition.json";
import en from "../locales/en/competition.json";
import es from "../locales/es/competition.json";
import "./competition.css";

for (const [language, words] of Object.entries({ en, de, es }))
  i18next.addResourceBundle(language, "translation", words, true);

export { CompetitionPage, Embedded } from "./CompetitionPage";
export { CompetitionList, HasFixtures, OntoFixtures, PartOf, StillToPlay } from "./mentions";
export { NewCompetition } from "./NewCompetition";
