import app from "./app.json";
import dice from "./dice.json";
import errors from "./errors.json";
import poker from "./poker.json";
import type competition from "./screens.json";
import season from "./season.json";
import tennis from "./tennis.json";

const en = { ...app, dice, errors, poker, season, tennis };

export default en;

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en & typeof competition };
  }
}
