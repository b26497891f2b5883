"""A shaker in the terminal."""

from scorelog.cli.output import table, title
from scorelog.cli.showing import State
from scorelog.plugins import Layout


def show_dice(state: State) -> None:
    print(state["summary"])
    table(["", ""], ([title(box), score] for box, score in state["outcomes"].items()))


LAYOUT = Layout(kind="dice", show=show_dice)
