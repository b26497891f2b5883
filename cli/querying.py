"""`scorelog query`."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option, Typer

from scorelog.cli.output import as_text, compact, table
from scorelog.cli.session import Session, with_reading_session

app = Typer()


@app.command(epilog="Example: scorelog query head-to-head Ann")
@with_reading_session
def query(
    session: Session,
    name: Annotated[str | None, Argument(help="A projection. Otherwise they are listed.")] = None,
    key: Annotated[str | None, Argument(help="Only the value under this key.")] = None,
    fresh: Annotated[bool, Option(help="Wait until it holds all that is stored.")] = True,
) -> None:
    """Read a projection across games."""
    client = session.client
    if name is None:
        session.show({"items": list(client.projections())}, lambda page: show_lag(page["items"]))
    elif key is None:
        items = session.once_computed("Filling", lambda: list(client.projection(name, fresh=fresh)))
        session.show({"items": items}, lambda _: _show_items(items))
    else:
        value = session.once_computed("Filling", lambda: client.value(name, key, fresh=fresh))
        session.show({"key": key, "value": value}, lambda _: _show_value(value))


def show_lag(projections: list[dict[str, Any]]) -> None:
    def state(projection: dict[str, Any]) -> str:
        return "stuck" if projection["stuck"] else "being filled" * projection["rebuilding"]

    rows = ([p["name"], p["revision"], p["keys"], p["behind"], state(p)] for p in projections)
    table(["Projection", "Revision", "Keys", "Behind", ""], rows)
    for reason in filter(None, (projection["stuck"] for projection in projections)):
        print(as_text(reason))


def _show_items(items: list[dict[str, Any]]) -> None:
    if not items:
        print("No game has added to it yet.")
        return
    table(["Key", "Value"], ([as_text(item["key"]), compact(item["value"])] for item in items))


def _show_value(value: Any) -> None:
    """A list of like objects is a table, and an object is a line for each thing in it."""
    rows = value if isinstance(value, list) else []
    if rows and all(isinstance(row, dict) and row.keys() == rows[0].keys() for row in rows):
        table([*map(as_text, rows[0])], ([as_text(row[name]) for name in rows[0]] for row in rows))
    elif value and isinstance(value, dict):
        table(["", ""], _lines(value, ""))
    else:
        print(compact(value))


def _lines(value: dict[str, Any], indent: str) -> Iterator[list[str]]:
    for name, item in value.items():
        if item and isinstance(item, dict):
            yield [indent + as_text(name), ""]
            yield from _lines(item, indent + "  ")
        else:
            yield [indent + as_text(name), as_text(item)]
