import { useTranslation } from "react-i18next";
import { useQueue } from "../api/outbox";
import type { Command, Yahtzee } from "../api/types";
import type { Writing } from "../api/writes";
import { useDraft } from "../app/drafts";
import { Die } from "../dice/Die";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";

const FACES = [1, 2, 3, 4, 5, 6];

type Props = {
  game: Yahtzee;
  send: (move: Command, words: string) => void;
  request: Writing;
  mayThrowAgain: boolean;
};

/** What has been typed of a roll. Any move clears it, and the next roll can be typed at once. */
export function useThrown({ id, version }: Yahtzee) {
  const { writes, expected = 0, hold } = useQueue(id);
  const reached = writes.length && !hold ? expected + writes.length : version;
  const [{ typed }, change] = useDraft(`thrown:${id}`, { typed: "" }, reached);
  return [typed, (text: string) => change({ typed: text })] as const;
}

/** Dice that were thrown on a real table, typed or tapped in. */
export function RealDice({ game, send, request, mayThrowAgain }: Props) {
  const { t } = useTranslation();
  const [typed, type] = useThrown(game);
  const edit = (text: string) => {
    request.refuse();
    type(text);
  };
  const dice = (typed.match(/\d/g) ?? []).map(Number);
  const busy = request.busy && !(mayThrowAgain && dice.length === 5);
  const show = (faces: number[]) => edit(faces.join(" "));
  const enter = () =>
    send({ type: "roll", dice }, t("dice.event.shaken", { dice: dice.join(" ") }));

  return (
    <Form action={t("dice.enter")} onSubmit={enter} request={{ ...request, busy, isLate: false }}>
      <TextField
        label={t("dice.thrown")}
        // The faces below are its keyboard, and a phone's own would cover them.
        inputMode="none"
        placeholder="5 5 4 4 5"
        required={!request.busy}
        value={typed}
        onChange={edit}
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
