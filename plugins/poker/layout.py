"""A table in the terminal."""

from scorelog.cli.output import table
from scorelog.cli.showing import Layout, State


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


LAYOUT = Layout(kind="poker", show=show_poker)
