"""A match in the terminal."""

from scorelog.cli.output import table
from scorelog.cli.showing import State
from scorelog.plugins import Layout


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


LAYOUT = Layout(
    kind="tennis",
    show=show_tennis,
    news=lambda state: state["call"],
    setup=lambda state: state["format"],
)
