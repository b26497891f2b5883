"""`scorelog query`."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option, Typer

from scorelog.cli.output import as_text, compact, count, table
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
        if projection["stuck"] or projection["rebuilding"]:
            return "stuck" if projection["stuck"] else "being filled"
        lacking = projection.get("stuck_games")
        return f"leaves out {count(lacking, 'stuck game')}" if lacking else ""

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
    """Print a list of like objects as a table, and an object as a line for each thing in it."""
    if _is_table(value) and any(map(_holds_tables, value)):
        for part in value:
            _show_value(part)
    elif _is_table(value):
        table([*map(as_text, value[0])], ([_cell(row[name]) for name in value[0]] for row in value))
    elif _holds_tables(value):
        _show_parts(value)
    elif value and isinstance(value, dict):
        table(["", ""], _lines(value, ""))
    else:
        print(compact(value))


def _is_table(value: Any) -> bool:
    rows = value if isinstance(value, list) else []
    return bool(rows) and all(isinstance(r, dict) and r.keys() == rows[0].keys() for r in rows)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, dict) and any(map(_is_table, value.values()))


def _show_parts(value: dict[str, Any]) -> None:
    """Print an object's tables, under a heading made of its other fields."""
    if heading := [f"{name}: {_cell(v)}" for name, v in value.items() if v and not _is_table(v)]:
        print(as_text(", ".join(heading)))
    for part in filter(_is_table, value.values()):
        _show_value(part)
    if heading:
        print()


def _cell(value: Any) -> str:
    return "" if value is None else as_text(value)


def _lines(value: dict[str, Any], indent: str) -> Iterator[list[str]]:
    for name, item in value.items():
        if item and isinstance(item, dict):
            yield [indent + as_text(name), ""]
            yield from _lines(item, indent + "  ")
        else:
            yield [indent + as_text(name), "-" if item is None else as_text(item)]
