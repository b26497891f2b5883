import deApp from "./de/app.json";
import deDice from "./de/dice.json";
import dePoker from "./de/poker.json";
import deTennis from "./de/tennis.json";
import enApp from "./en/app.json";
import enDice from "./en/dice.json";
import enPoker from "./en/poker.json";
import enTennis from "./en/tennis.json";
import esApp from "./es/app.json";
import esDice from "./es/dice.json";
import esPoker from "./es/poker.json";
import esTennis from "./es/tennis.json";

const en = { ...enApp, tennis: enTennis, poker: enPoker, dice: enDice };
const de: typeof en = { ...deApp, tennis: deTennis, poker: dePoker, dice: deDice };
const es: typeof en = { ...esApp, tennis: esTennis, poker: esPoker, dice: esDice };

export const resources = {
  en: { translation: en },
  de: { translation: de },
  es: { translation: es },
};

declare module "i18next" {
  interface CustomTypeOptions {
    resources: typeof resources.en;
  }
}
