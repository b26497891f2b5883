"""Playing a game from the keyboard, a line at a time."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from scorelog.cli.session import Session
from scorelog.domain.errors import Malformed, Refused

if TYPE_CHECKING:
    from scorelog.services.client import Game


def keep_playing(
    session: Session,
    game: "Game",
    act: Callable[["Game", list[str]], "Game"],
    show: Callable[["Game"], None],
    keys: str,
) -> None:
    """Take keys until q or the end of the input, since even a finished game may need an undo."""
    print(f"{keys}\nu undo   ? these keys   q quit\n", file=sys.stderr)
    session.show(game, show)
    while (words := _ask()) != ["q"]:
        try:
            if words == ["u"]:
                game = session.client.undo(game["id"], expected_version=game["version"])
            elif words == ["?"]:
                print(keys, file=sys.stderr)
            elif words:
                game = act(game, words)
        except (Malformed, Refused) as error:
            print(error, file=sys.stderr)
            game = session.client.game(game["id"], min_version=game["version"])
        session.show(game, show)
    print(f"Game {game['id']} is stored. --game {game['id']} takes it up again.", file=sys.stderr)


def no_such_key(words: list[str]) -> Malformed:
    return Malformed(
        f'"{" ".join(words)}" is not one of the keys. ? lists them.',
        code="no_such_key",
        given=" ".join(words),
    )


def _ask() -> list[str]:
    print("> ", end="", file=sys.stderr, flush=True)
    try:
        return input().lower().split()
    except (EOFError, KeyboardInterrupt):
        print(file=sys.stderr)
        return ["q"]
