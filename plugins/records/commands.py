"""`scorelog rating`."""

from typing import Annotated

from typer import Argument, Typer

from scorelog.cli.output import table
from scorelog.plugins import Session, with_reading_session

app = Typer()


@app.command(epilog="Example: scorelog rating Ann")
@with_reading_session
def rating(session: Session, player: Annotated[str, Argument(help="A name or an id.")]) -> None:
    """List a player's tennis rating after each of their singles."""
    found = list(session.client.ratings_of(player))
    rows = ([m["opponent"], "won" if m["won"] else "lost", round(m["rating"])] for m in found)
    session.show(
        {"items": found},
        lambda _: table(["Opponent", "Result", "Rating"], rows) if found else print("No singles."),
    )
