"""`scorelog feed` and `scorelog followers`."""

import json
from collections.abc import Generator
from contextlib import closing, nullcontext, suppress
from functools import partial
from typing import Annotated, Any

from typer import Option, Typer

from scorelog.cli.output import compact, table
from scorelog.cli.session import Session, with_reading_session

app = Typer()


@app.command(epilog="Example: scorelog feed --follow --as scoreboard --kind tennis")
@with_reading_session
def feed(
    session: Session,
    cursor: Annotated[str | None, Option(help="Start after the event with this cursor.")] = None,
    *,
    kind: Annotated[list[str] | None, Option(help="A game, player or competition.")] = None,
    game: Annotated[list[str] | None, Option(metavar="ID", help="Only these games.")] = None,
    with_game: Annotated[bool, Option("--with-game", help="Add each game's view.")] = False,
    follow: Annotated[bool, Option("--follow", help="Keep waiting for more.")] = False,
    name: Annotated[
        str | None, Option("--as", metavar="NAME", help="Keep the cursor in the store.")
    ] = None,
    outcomes: Annotated[
        bool, Option("--outcomes", help="Only the changes of games' outcomes.")
    ] = False,
) -> None:
    """List events in the order in which they were stored, a line each.

    With --follow, --as or --with-game the lines are JSON.
    """
    as_json = session.as_json or follow or with_game or name is not None
    read = (
        session.client.outcomes if outcomes else partial(session.client.feed, with_game=with_game)
    )
    events: Generator[Any, None, None] = read(
        cursor, kind=kind, game=game, follow=follow, name=name
    )
    with suppress(KeyboardInterrupt) if follow else nullcontext(), closing(events):
        for event in events:
            data = event["data"]
            id, said = (data["id"], data["state"]["summary"]) if outcomes else (event["game"], data)
            short = (event["cursor"], id, event["type"], compact(said))
            # One write a line, so that a follower that is stopped leaves none half printed.
            print(f"{json.dumps(event) if as_json else ' '.join(short)}\n", end="", flush=True)


@app.command(epilog="Example: scorelog followers --forget scoreboard")
@with_reading_session
def followers(
    session: Session,
    forget: Annotated[str | None, Option(metavar="NAME", help="Drop this one first.")] = None,
) -> None:
    """List the feed's named followers, and how far behind each is."""
    if forget is not None:
        session.client.forget_follower(forget)
    found = list(session.client.followers())
    session.show({"items": found}, lambda _: show_followers(found) if found else print("None."))


def show_followers(found: list[dict[str, Any]]) -> None:
    rows = ([f["name"], f["behind"], f"{f['lag_seconds']:.1f} s", f["cursor"]] for f in found)
    table(["Follower", "Behind", "By", "Cursor"], rows)
