"""A table in the terminal."""

from scorelog.cli.output import table
from scorelog.cli.showing import State
from scorelog.plugins import Layout


def show_poker(state: State) -> None:
    last = state["last"]
    if state.get("closed") and state["totals"]:
        _show_payments(state)
    elif last and last["type"] == "compare":
        rows = ([f"Hand {n}", *_hand(hand)] for n, hand in enumerate(last["hands"], 1))
        table(["", "Best five", "Hand"], rows)
        print(f"{last['result']}: {last['explanation']}")
        if sum(state["wins"]) + state["ties"] > 1:
            print(state["summary"])
        if state["totals"]:
            table(["Player", "Total"], state["totals"].items())
    elif last:
        _show_showdown(last, state["totals"])
    else:
        print(state["summary"])
    if state.get("dead"):
        print(f"The totals include {state['dead']:,} in dead chips, which nobody was charged for.")


def _show_showdown(last: State, totals: dict[str, int]) -> None:
    chips = {"Ante": last["antes"]} if any(last.get("antes", ())) else {}
    chips |= {"Bet": last["bets"], "Paid": last["payouts"]}
    seats = zip(last["names"], last["hands"], *chips.values(), strict=True)
    rows = [[name, *_hand(hand), *figures, totals[name]] for name, hand, *figures in seats]
    away = [name for name in totals if name not in last["names"]]
    rows += ([name, "", "not in this hand", *[""] * len(chips), totals[name]] for name in away)
    table(["Seat", "Best five", "Hand", *chips, "Total"], rows)
    print(last["explanation"])


def _show_payments(state: State) -> None:
    table(["Player", "Total"], sorted(state["totals"].items(), key=lambda total: -total[1]))
    print("The table is closed." + " Nobody owes anything." * (not state["payments"]))
    for payment in state["payments"]:
        print(f"{payment['from']} pays {payment['to']} {payment['chips']:,}.")
    for name, chips in state["from_dead"].items():
        print(f"{name} takes {chips:,} of the dead chips.")


def _hand(hand: State | None) -> list[str]:
    if hand is None:
        return ["", "not shown"]
    low = f"; low {hand['low']['description']}" if hand["low"] else ""
    return [" ".join(hand["best"]), hand["description"] + low]


LAYOUT = Layout(kind="poker", show=show_poker)
