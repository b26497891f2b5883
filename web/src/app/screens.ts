import i18next from "i18next";
import de from "../locales/de/screens.json";
import en from "../locales/en/screens.json";
import es from "../locales/es/screens.json";
import "../competition/competition.css";
import "../ledger/ledger.css";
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
export { AmendDetails } from "../game/details";
export { Share } from "../game/Share";
export { NewNight } from "../ledger/NewNight";
export { NightGame } from "../ledger/NightGame";
export { NightView } from "../ledger/NightView";
export { Winnings } from "../ledger/Winnings";
export { MemberPage } from "../members/MemberPage";
export { Membership } from "../members/Membership";
export { WaitingResults } from "../members/WaitingResults";
export { PlayerPage } from "../players/PlayerPage";
export { Players } from "../players/Players";
export { NewGame } from "../plugin/NewGame";
export { PluginGame } from "../plugin/PluginGame";
export { PluginView } from "../plugin/PluginView";
export { EquityPage } from "../poker/EquityPage";
export { NewComparison, NewTable } from "../poker/NewTable";
export { PokerTable } from "../poker/PokerTable";
export { TableView } from "../poker/TableView";
export { NewImport } from "../season/NewImport";
export { NewResult } from "../tennis/NewResult";
export { NewSimulation } from "../tennis/NewSimulation";
export { NewYahtzee } from "../yahtzee/NewYahtzee";
export { YahtzeeGame, YahtzeeView } from "../yahtzee/YahtzeeGame";
