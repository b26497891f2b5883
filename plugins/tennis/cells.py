"""Reading single cells of a tennis file: a side, a name from a web page, how a point ended."""

import html
import re
from functools import lru_cache

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.domain.tennis.events import How, Serve
from scorelog.domain.tennis.sides import SIDES, Side, other
from scorelog.services.importers.findings import Remark
from scorelog.services.importers.tables import Row

Sides = list[list[str]]

PAIR = re.compile(r"/| [&+] ")
_ENTITY = re.compile(r"&#?\w+;")
_SERVE_FLAGS = {
    f"p{side}{which}srv{how}": serve
    for serve, which in ((2, "second"), (1, "first"))
    for side in SIDES
    for how in ("in", "won")
}


def side_named(cell: str, sides: Sides, column: str) -> Side:
    """A side is given by its number, its name, or that of either partner."""
    if cell in ("1", "2"):
        return int(cell)
    teams = [{name_key(name) for name in team} for team in sides]
    for names in ({name_key(cell)}, {name_key(name) for name in PAIR.split(unescaped(cell))}):
        if len(named := [side for side in SIDES if names <= teams[side - 1]]) == 1:
            return named[0]
    one, two = (" / ".join(team) for team in sides)
    detail = f'The {column} is 1, 2, "{one}" or "{two}", not "{cell}".'
    raise Malformed(detail, code="not_a_side", column=column, given=cell)


def ignored(column: str, cell: str) -> Remark:
    note = f'"{cell}" under {column} does not fit this match, so it is ignored.'
    return Remark(note, "cell_ignored", {"column": column, "given": cell})


@lru_cache(maxsize=4_096)
def unescaped(text: str) -> str:
    """What was copied from a web page's source has `&amp;` for `&`."""
    plain = " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
    return plain if plain and plain.isprintable() else text


def how_flagged(row: Row, winner: Side) -> How | None:
    """The slam form flags an ace as a winner too, and a double fault as an error too."""
    flags: dict[str, How] = {
        f"p{winner}ace": "ace",
        f"p{other(winner)}doublefault": "double_fault",
        f"p{winner}winner": "winner",
        f"p{other(winner)}unferr": "unforced_error",
        f"p{other(winner)}forcederror": "forced_error",
    }
    return next((how for flag, how in flags.items() if row(flag) == "1"), None)


def serve_flagged(row: Row) -> Serve | None:
    if (number := row("servenumber") or row("serveno")) in ("1", "2"):
        return int(number)
    return next((serve for flag, serve in _SERVE_FLAGS.items() if row(flag) == "1"), None)
