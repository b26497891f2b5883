import { useId, useMemo } from "react";
import { useTranslation } from "react-i18next";
import { usePlayers } from "../api/reads";
import { confirmed } from "../ui/Confirmation";
import { TextField, type TextFieldProps } from "../ui/fields";
import { calledSo, labelOf, toldApart } from "./names";

/** A name, with the registered players as suggestions. */
export function NameField(props: TextFieldProps) {
  const [{ t }, list, players = []] = [useTranslation(), useId(), usePlayers().data];
  const labels = useMemo(() => players.map((it) => labelOf(players, it)), [players]);
  const meant = calledSo(players, props.value).map((it) => labelOf(players, it));
  const doubt =
    meant.length > 1
      ? t("players.whichOne", { name: props.value.trim(), names: meant.reverse().join(" / ") })
      : undefined;
  return (
    <>
      <TextField list={list} autoCapitalize="words" data-question={doubt} {...props} />
      <datalist id={list}>
        {labels.map((label) => (
          <option key={label} value={label} />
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
    const [match, namesake] = calledSo(players, name);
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
