import { useId } from "react";
import { usePlayers } from "../api/reads";
import { TextField, type TextFieldProps } from "../ui/fields";
import { isCalled } from "./names";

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
