/** The screens that are loaded when first shown, which keeps the first load small. */

import { type ComponentProps, type ComponentType, lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";

type Screens = typeof import("./screens");

function NotLoaded() {
  const { t } = useTranslation();
  return (
    <button type="button" onClick={() => location.reload()}>
      {t("retry")}
    </button>
  );
}

/** Fetches them ahead, so that every tab of a game still opens when the connection has dropped. */
export const loadScreens = () => void import("./screens").catch(() => {});

function lazily<Name extends keyof Screens>(name: Name) {
  const Screen = lazy<ComponentType<object>>(() =>
    import("./screens").then(
      (screens) => ({ default: screens[name] as ComponentType<object> }),
      () => ({ default: NotLoaded }),
    ),
  );
  return (props: ComponentProps<Screens[Name]> & object) => (
    <Suspense>
      <Screen {...props} />
    </Suspense>
  );
}

export const CompetitionPage = lazily("CompetitionPage");
export const CompetitionList = lazily("CompetitionList");
export const Embedded = lazily("Embedded");
export const HasFixtures = lazily("HasFixtures");
export const NewCompetition = lazily("NewCompetition");
export const OntoFixtures = lazily("OntoFixtures");
export const PartOf = lazily("PartOf");
export const StillToPlay = lazily("StillToPlay");
export const NewImport = lazily("NewImport");
export const MemberPage = lazily("MemberPage");
export const Membership = lazily("Membership");
export const Share = lazily("Share");
export const WaitingResults = lazily("WaitingResults");
export const NewGame = lazily("NewGame");
export const PluginGame = lazily("PluginGame");
export const PluginView = lazily("PluginView");
export const AmendDetails = lazily("AmendDetails");
export const NewNight = lazily("NewNight");
export const NightGame = lazily("NightGame");
export const NightView = lazily("NightView");
export const Winnings = lazily("Winnings");
export const EquityPage = lazily("EquityPage");
export const NewComparison = lazily("NewComparison");
export const NewTable = lazily("NewTable");
export const PokerTable = lazily("PokerTable");
export const TableView = lazily("TableView");
export const NewYahtzee = lazily("NewYahtzee");
export const YahtzeeGame = lazily("YahtzeeGame");
export const YahtzeeView = lazily("YahtzeeView");
export const NewResult = lazily("NewResult");
export const NewSimulation = lazily("NewSimulation");
export const Players = lazily("Players");
export const PlayerPage = lazily("PlayerPage");
