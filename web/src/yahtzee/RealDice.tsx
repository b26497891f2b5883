import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Command } from "../api/types";
import { Die } from "../dice/Die";
import { Form } from "../ui/Form";
import { TextField } from "../ui/fields";

const FACES = [1, 2, 3, 4, 5, 6];

/** Dice that were thrown on a real table, typed or tapped in. */
export function RealDice({ send }: { send: (move: Command) => void }) {
  const { t } = useTranslation();
  const [typed, setTyped] = useState("");
  const dice = (typed.match(/\d/g) ?? []).map(Number);
  return (
    <Form action={t("dice.enter")} onSubmit={() => send({ type: "roll", dice })}>
      <TextField
        label={t("dice.thrown")}
        inputMode="numeric"
        placeholder="5 5 4 4 5"
        required
        value={typed}
        onChange={setTyped}
      />
      <div className="dice faces">
        {FACES.map((face) => (
          <button key={face} type="button" onClick={() => setTyped([...dice, face].join(" "))}>
            <Die face={face} />
          </button>
        ))}
      </div>
    </Form>
  );
}
