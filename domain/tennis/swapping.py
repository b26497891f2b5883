"""An opening or a command as the other side would give it, with sides 1 and 2 exchanged."""

from typing import Any, TypeVar

from scorelog.domain.messages import Value
from scorelog.domain.tennis.notation import WrittenSet, read_score
from scorelog.domain.tennis.sides import other

M = TypeVar("M", bound=Value)

_SIDES = ("winner", "side", "retired", "first_server", "server")
_PAIRS = ("players", "points", "serving_first", "deuce_court", "serve_chances")


def swap_sides(message: M) -> M:
    changes: dict[str, Any] = {}
    for name, value in message:
        if value and name in _SIDES:
            changes[name] = other(value)
        elif value and name in _PAIRS and name in message.model_fields_set:
            changes[name] = value[::-1]
        elif value and name == "score":
            sets, ending = read_score(value)
            changes[name] = " ".join([*map(_swapped, sets), ending or ""]).strip()
        elif value and name == "start":
            changes[name] = swap_sides(value)
    return message.model_copy(update=changes)


def _swapped(written: WrittenSet) -> str:
    if not written.games:
        return written.text
    games = "{1}-{0}".format(*written.games)
    tiebreak = f"({'-'.join(map(str, written.tiebreak[::-1]))})" * bool(written.tiebreak)
    return f"[{games}]{tiebreak}" if written.bracketed else games + tiebreak
