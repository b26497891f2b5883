"""A game's state for people. A kind with no layout of its own is shown as JSON."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from scorelog.cli.output import count, table, title

if TYPE_CHECKING:
    from scorelog.services.client import Game

State = dict[str, Any]


def show_game(game: "Game") -> None:
    _LAYOUTS.get(game["kind"], lambda state: print(json.dumps(state, indent=2)))(game["state"])
    print(f"\nGame {game['id']}, version {game['version']}")
    if key := game.get("scorer_key"):
        print(f"Scorer key {key}")
    if stuck := game.get("stuck"):
        print(f"Stuck: {stuck}")


def show_tennis(state: State) -> None:
    over = state["winner"] or state["status"] == "abandoned"
    rows = []
    for at, name in enumerate(state["players"]):
        sets = [
            f"{done['games'][at]}({done['tiebreak'][at]})"
            if done["tiebreak"]
            else done["games"][at]
            for done in state["sets"]
        ]
        running = (
            [] if state["status"] == "completed" else [state["games"][at], state["points"][at]]
        )
        serving = "*" if state["server"] == at + 1 and not over else " "
        rows.append([f"{serving} {name}", *sets, *running])
    table([""] * len(rows[0]), rows)
    notes = [state["call"], *(["Change ends"] if state["change_ends"] else [])]
    for side, kind in {stake["side"]: stake["kind"] for stake in state["at_stake"]}.items():
        notes.append(f"{kind.capitalize()} point {state['players'][side - 1]}")
    print(". ".join(notes))


def show_poker(state: State) -> None:
    last = state["last"]
    if last and last["type"] == "compare":
        rows = ([f"Hand {n}", *_hand(hand)] for n, hand in enumerate(last["hands"], 1))
        table(["", "Best five", "Hand"], rows)
        print(f"{last['result']}: {last['explanation']}")
        if sum(state["wins"]) + state["ties"] > 1:
            print(state["summary"])
    elif last:
        seats = zip(last["names"], last["hands"], last["bets"], last["payouts"], strict=True)
        rows = ([n, *_hand(hand), bet, paid, state["totals"][n]] for n, hand, bet, paid in seats)
        table(["Seat", "Best five", "Hand", "Bet", "Paid", "Total"], rows)
        print(last["explanation"])
    else:
        print(state["summary"])


def _hand(hand: State | None) -> list[str]:
    if hand is None:
        return ["", "not shown"]
    low = f"; low {hand['low']['description']}" if hand["low"] else ""
    return [" ".join(hand["best"]), hand["description"] + low]


def show_dice(state: State) -> None:
    print(state["summary"])
    table(["", ""], ([title(box), score] for box, score in state["outcomes"].items()))


def show_yahtzee(state: State) -> None:
    cards, open_now = state["cards"], state["outcomes"]
    rows: list[list[object]] = [
        [f"{number:2} {title(box)}", *(card["boxes"][box] for card in cards), open_now.get(box)]
        for number, box in enumerate(cards[0]["boxes"], 1)
    ]
    for line in ("upper_subtotal", "upper_bonus", "yahtzee_bonus", "total"):
        rows.append([f"   {title(line)}", *(card[line] for card in cards), None])
    table(["", *state["players"], "These dice" if open_now else ""], rows)
    if state["turn"]:
        dice = " ".join(map(str, state["dice"])) or "not rolled"
        player = state["players"][state["turn"] - 1]
        print(
            f"Round {state['round']}, {player}: {dice}, {count(state['rolls_left'], 'roll')} left"
        )
    else:
        winners = " and ".join(state["players"][seat - 1] for seat in state["winners"])
        print(f"Won by {winners}" if winners else "Given up")


_LAYOUTS: dict[str, Callable[[State], None]] = {
    "tennis": show_tennis,
    "poker": show_poker,
    "dice": show_dice,
    "yahtzee": show_yahtzee,
}
