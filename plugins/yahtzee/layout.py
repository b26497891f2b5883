"""A game of Yahtzee in the terminal."""

from scorelog.cli.output import count, table, title
from scorelog.cli.showing import State
from scorelog.plugins import Layout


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


LAYOUT = Layout(kind="yahtzee", show=show_yahtzee)
