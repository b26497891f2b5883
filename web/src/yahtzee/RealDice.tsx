import { useTranslation } from "react-i18next";
import type { Command, Yahtzee } from "../api/types";
import type { Writing } from "../api/writes";
import { useDraft } from "../app/drafts";
import { Die } from "../dice/Die";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";

const FACES = [1, 2, 3, 4, 5, 6];

type Props = { game: Yahtzee; send: (move: Command) => void; request: Writing };

/** What has been typed of a roll. Any move clears it. */
export function useThrown({ id, version }: Yahtzee) {
  const [draft, change] = useDraft(`thrown:${id}`, { typed: "", version });
  const type = (typed: string) => change({ typed, version });
  return [draft.version === version ? draft.typed : "", type] as const;
}

/** Dice that were thrown on a real table, typed or tapped in. */
export function RealDice({ game, send, request }: Props) {
  const { t } = useTranslation();
  const [typed, type] = useThrown(game);
  const dice = (typed.match(/\d/g) ?? []).map(Number);
  const show = (faces: number[]) => type(faces.join(" "));
  const enter = () => send({ type: "roll", dice });

  return (
    <Form action={t("dice.enter")} onSubmit={enter} request={request} entered={typed}>
      <TextField
        label={t("dice.thrown")}
        // The faces below are its keyboard, and a phone's own would cover them.
        inputMode="none"
        placeholder="5 5 4 4 5"
        required
        value={typed}
        onChange={type}
        addon={
          <button
            type="button"
            data-repeats
            aria-label={t("dice.delete")}
            onClick={() => show(dice.slice(0, -1))}
          >
            ⌫
          </button>
        }
      />
      <div className="dice faces" data-repeats>
        {FACES.map((face) => (
          <button key={face} type="button" onClick={() => dice.length < 5 && show([...dice, face])}>
            <Die face={face} />
          </button>
        ))}
      </div>
    </Form>
  );
}
