import { useState } from "react";

type Game = { id: string; state: { dice: number[]; outcomes: Record<string, number> } };

const BOXES = {
  three_of_a_kind: "Three of a Kind",
  four_of_a_kind: "Four of a Kind",
  full_house: "Full House",
  small_straight: "Small Straight",
  large_straight: "Large Straight",
  yahtzee: "Yahtzee",
  chance: "Chance",
};

async function roll(game?: Game): Promise<Game> {
  const command = { type: "roll" };
  const response = await fetch(game ? `/api/v1/games/${game.id}/commands` : "/api/v1/games", {
    method: "POST",
    body: JSON.stringify(game ? command : { kind: "dice", commands: [command] }),
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.detail);
  return body;
}

export function Shaker() {
  const [game, setGame] = useState<Game>();
  const [error, setError] = useState("");
  const onRoll = () => {
    setError("");
    roll(game).then(setGame, (cause: Error) => setError(cause.message));
  };
  return (
    <main>
      <h1>Dice shaker</h1>
      <ol aria-label="Dice" aria-live="polite">
        {[0, 1, 2, 3, 4].map((place) => (
          <li key={place}>{game?.state.dice[place]}</li>
        ))}
      </ol>
      <button type="button" onClick={onRoll}>
        Roll
      </button>
      <p role="alert">{error}</p>
      <table>
        <tbody>
          {Object.entries(BOXES).map(([box, name]) => (
            <tr key={box}>
              <td>{name}</td>
              <td>{game?.state.outcomes[box]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}
