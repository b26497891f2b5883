import i18next from "i18next";
import de from "../locales/de/competition.json";
import en from "../locales/en/competition.json";
import es from "../locales/es/competition.json";
import "../competition/competition.css";
import "../plugin/plugin.css";

for (const [language, words] of Object.entries({ en, de, es }))
  i18next.addResourceBundle(language, "translation", words, true);

export { CompetitionPage, Embedded } from "../competition/CompetitionPage";
export {
  CompetitionList,
  HasFixtures,
  OntoFixtures,
  PartOf,
  StillToPlay,
} from "../competition/mentions";
export { NewCompetition } from "../competition/NewCompetition";
export { Share } from "../game/Share";
export { MemberPage } from "../members/MemberPage";
export { Membership } from "../members/Membership";
export { WaitingResults } from "../members/WaitingResults";
export { NewGame } from "../plugin/NewGame";
export { PluginGame } from "../plugin/PluginGame";
export { PluginView } from "../plugin/PluginView";
export { NewImport } from "../season/NewImport";
