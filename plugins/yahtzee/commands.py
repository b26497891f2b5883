"""`scorelog yahtzee`."""

import secrets
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from scorelog.cli.games import GameId
from scorelog.cli.output import table, title
from scorelog.cli.prompts import keep_playing, no_such_key
from scorelog.domain.errors import Malformed
from scorelog.plugins import Session, with_reading_session, with_session
from scorelog.plugins.yahtzee.layout import show_yahtzee

if TYPE_CHECKING:
    from scorelog.services.client import Game

app = Typer(name="yahtzee", help="The whole game, with a coach.", no_args_is_help=True)


_KEYS = """\
r roll   r 6 6 keep these and roll the rest   with real dice: r and all five
s BOX score it, by its number or the start of its name   h hint   give up"""


@app.command(epilog="Example: scorelog yahtzee play Ann Bea --computers 1")
@with_session
def play(
    session: Session,
    players: Annotated[list[str] | None, Argument(help="Names or registered ids.")] = None,
    dice: Annotated[str, Option(help="fair, or manual for real dice.")] = "fair",
    joker: Annotated[str, Option(help="forced, free or none.")] = "forced",
    computers: Annotated[int, Option(min=0, max=8, help="Add seats that the coach plays.")] = 0,
    game: Annotated[str | None, Option(metavar="ID", help="Without players: take it up.")] = None,
) -> None:
    """Play in the terminal."""
    client = session.client
    if game and not players:
        opened = client.game(game)
        if opened["kind"] != "yahtzee":
            raise BadParameter(f'"{game}" is not a game of Yahtzee.')
    else:
        people = players or ["You"]
        seats = [len(people) + number + 1 for number in range(computers)]
        names = [*people, *(f"Coach {seat}" if computers > 1 else "Coach" for seat in seats)]
        opened = client.open(
            "yahtzee", id=game, players=names, dice=dice, joker=joker, computers=seats
        )
    if opened["state"]["computers"] and not opened["finished"]:
        _once_solved(session, client.advice, opened["id"])

    def act(game: "Game", words: list[str]) -> "Game":
        if words == ["h"]:
            best = _once_solved(session, client.advice, game["id"])["options"][:3]
            print("\n".join(f"{o['expected']:7.2f}  {_move(o)}" for o in best), file=sys.stderr)
            return game
        command = _command(words, game["state"])
        return _after_computers(
            session, client.submit(game["id"], command, expected_version=game["version"])
        )

    first = _after_computers(session, opened)
    keep_playing(session, first, act, lambda game: show_yahtzee(game["state"]), _KEYS)


@app.command(epilog="Example: scorelog yahtzee advice family")
@with_reading_session
def advice(session: Session, game: GameId) -> None:
    """Rank every move by the points still to come."""
    found = _once_solved(session, session.client.advice, game)
    rows = ([_move(option), f"{option['expected']:.2f}"] for option in found["options"])
    session.show(found, lambda _: table(["Move", "Expected"], rows))


@app.command(epilog="Example: scorelog yahtzee review family")
@with_reading_session
def review(session: Session, game: GameId) -> None:
    """Show the decisions that cost points, and how many."""
    found = _once_solved(session, session.client.review, game)
    session.show(found, partial(_show_review, session.client.game(game)["state"]["players"]))


def _once_solved(
    session: Session, ask: Callable[[str], dict[str, Any]], game_id: str
) -> dict[str, Any]:
    """Asking starts the solve, if it is the first time."""
    return session.once_computed("Asking the coach", partial(ask, game_id))


def _after_computers(session: Session, game: "Game") -> "Game":
    while game["state"]["turn"] in game["state"]["computers"]:
        game = session.client.game(game["id"], min_version=game["version"] + 1)
    return game


def _command(words: list[str], state: dict[str, Any]) -> dict[str, object]:
    verb, rest = words[0], "".join(words[1:])
    if verb == "r" and (rest.isdecimal() or not rest):
        dice = [int(face) for face in rest]
        if state["dice_kind"] == "manual":
            return {"type": "roll", "dice": dice or None}
        # A salt that the server could not foresee is what makes the roll fair to the player.
        return {"type": "roll", "keep": dice, "salt": secrets.token_hex(8)}
    if verb == "s" and rest:
        boxes = list(state["cards"][0]["boxes"])
        named = [
            box
            for number, box in enumerate(boxes, 1)
            if rest == str(number) or box.replace("_", "").startswith(rest.replace("_", ""))
        ]
        if len(named) != 1:
            raise Malformed(
                f"Which box? Choose from: {', '.join(named or boxes)}.",
                code="which_box",
                boxes=named or boxes,
            )
        return {"type": "score", "box": named[0]}
    if words == ["give", "up"]:
        return {"type": "give_up"}
    raise no_such_key(words)


def _move(option: dict[str, Any]) -> str:
    if "box" in option:
        return f"Score {title(option['box'])}"
    return f"Keep {_spelt(option['keep'])}" if option["keep"] else "Roll all five"


def _spelt(dice: list[int]) -> str:
    return " ".join(map(str, dice))


def _show_review(names: list[str], found: dict[str, Any]) -> None:
    rows = (
        [
            d["round"],
            names[d["seat"] - 1],
            _spelt(d["dice"]),
            _move(d["chosen"]),
            _move(d["best"]),
            f"{d['cost']:.2f}",
        ]
        for d in found["decisions"]
        if d["cost"]
    )
    table(["Round", "Player", "Dice", "Chose", "Best", "Cost"], rows)
    for name, cost in zip(names, found["costs"], strict=True):
        print(f"{name} gave away {cost:.2f} expected points.")
