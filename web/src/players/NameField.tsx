import { useId } from "react";
import { useTranslation } from "react-i18next";
import { usePlayers } from "../api/reads";
import { confirmed } from "../ui/Confirmation";
import { TextField, type TextFieldProps } from "../ui/fields";
import { isCalled, toldApart } from "./names";

/** A name, with the registered players as suggestions. */
export function NameField(props: TextFieldProps) {
  const list = useId();
  const players = usePlayers().data ?? [];
  return (
    <>
      <TextField list={list} autoCapitalize="words" {...props} />
      <datalist id={list}>
        {players.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </>
  );
}

/** Turns the name of exactly one registered player into their id, so that their skill counts too. */
export function useIdentify() {
  const players = usePlayers().data ?? [];
  return (typed: string) => {
    const name = typed.trim();
    const [match, namesake] = players.filter((player) => isCalled(player, name));
    return match && !namesake ? match.id : name;
  };
}

/** Identifies a new game's players. It asks about two of one name, and gives nothing on a no. */
export function useLineUp() {
  const [{ t }, identify, players = []] = [useTranslation(), useIdentify(), usePlayers().data];
  return async (typed: string[], takesIds = true) => {
    const names = toldApart(players, typed);
    for (const [at, other] of names.entries()) {
      const both = { name: typed[at], other };
      if (
        other !== both.name &&
        !(await confirmed(t("players.twice", both), t("players.callThem", both)))
      )
        return undefined;
    }
    return takesIds ? names.map(identify) : names;
  };
}
