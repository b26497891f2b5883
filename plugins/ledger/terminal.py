"""A night in the terminal, and the flags for importing nights."""

from typing import Annotated, Any

from typer import Option

from scorelog.plugins import Layout, Session, show_table


def import_flags(
    session: Session,
    *,
    cents: Annotated[
        bool, Option("--cents", help="A poker ledger's amounts are hundredths.")
    ] = False,
    currency: Annotated[
        str | None, Option(metavar="CODE", help="Of a poker ledger, such as USD.")
    ] = None,
) -> dict[str, object]:
    return {"cents": cents or None, "currency": currency}


def show_night(state: dict[str, Any]) -> None:
    columns = {"Player": "name", "In": "bought_in", "Out": "cashed_out"}
    columns |= {"Share": "share", "Net": "net"} if state["shared"] else {"Net": "net"}
    show_table(list(columns), ([it[name] for name in columns.values()] for it in state["players"]))
    if not state["closed"]:
        print(f"On the table: {state['on_table']} {state['currency']}.")
    elif not state["payments"]:
        print("Nobody owes anything.")
    for it in state["payments"]:
        print(f"{it['from']} pays {it['to']} {it['amount']} {state['currency']}.")


LAYOUT = Layout(kind="ledger", show=show_night)
