"""`scorelog dice`."""

from typing import Annotated

from typer import Argument, Typer

from scorelog.cli.games import AtGame, play
from scorelog.cli.session import Session, with_session

app = Typer(name="dice", help="The dice shaker.", no_args_is_help=True)


@app.command(epilog="Example: scorelog dice roll 5 5 4 4 5")
@with_session
def roll(
    session: Session,
    dice: Annotated[list[int] | None, Argument(help="Five real dice, or none to roll.")] = None,
    game: AtGame = None,
) -> None:
    """Roll five dice, and show what they would score."""
    play(session, "dice", game, {"type": "roll", "dice": dice or None})
