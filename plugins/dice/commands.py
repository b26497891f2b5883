"""`scorelog dice`."""

from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.games import AtGame, play
from scorelog.plugins import Session, with_session
from scorelog.plugins.dice.layout import show_dice

app = Typer(name="dice", help="The dice shaker.", no_args_is_help=True)


@app.command(epilog="Example: scorelog dice roll 5 5 4 4 5")
@with_session
def roll(
    session: Session,
    dice: Annotated[list[int] | None, Argument(help="Five real dice, or none to roll.")] = None,
    game: AtGame = None,
    *,
    store: Annotated[bool, Option(help="A roll that is not stored needs no token.")] = True,
) -> None:
    """Roll five dice, and show what they would score."""
    if store:
        play(session, "dice", game, {"type": "roll", "dice": dice or None})
    elif dice or game:
        raise BadParameter("--no-store takes neither dice nor a game.")
    else:
        rolled = session.client.roll()
        summary = f"Not stored: {' '.join(map(str, rolled['dice']))}"
        session.show(rolled, lambda _: show_dice(rolled | {"summary": summary}))
