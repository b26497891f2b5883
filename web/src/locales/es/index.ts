import type en from "../en";
import app from "./app.json";
import dice from "./dice.json";
import errors from "./errors.json";
import poker from "./poker.json";
import season from "./season.json";
import tennis from "./tennis.json";

export default { ...app, dice, errors, poker, season, tennis } satisfies typeof en;
