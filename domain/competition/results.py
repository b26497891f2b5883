"""A fixture's game as its competition sees it: its id, and what its `Standing` says.

The id is made from the competition, the fixture, its two sides, and how many of their games were
voided. So two people who enter one result write to one stream, and only the first is accepted.
"""

import re
from collections.abc import Callable
from hashlib import sha256
from types import MappingProxyType
from typing import Any, NamedTuple

from scorelog.domain.agreement import Agreement
from scorelog.domain.competition.events import Players
from scorelog.domain.competition.state import name_of
from scorelog.domain.competition.table import PLAIN_STEPS, Counts
from scorelog.domain.history import History

PREFIX = "fx-"
_ID = re.compile(PREFIX + r"([0-9a-f]{10})-([a-z0-9-]+)-([0-9a-f]{12})-(0|[1-9]\d{0,5})", re.ASCII)
_FIELDS_OF_A_ROW = {*PLAIN_STEPS, "player", "entrant", "draws", "losses", "decided_by", "left"}


class GameId(NamedTuple):
    tag: str
    """It stands for the competition."""
    fixture: str
    sides: str
    """The keys of the two entrants."""
    attempt: int

    @classmethod
    def parse(cls, text: str) -> "GameId | None":
        found = _ID.fullmatch(text)
        return cls(found[1], found[2], found[3], int(found[4])) if found else None

    def __str__(self) -> str:
        return PREFIX + "-".join(map(str, self))


def tag_of(competition_id: str) -> str:
    return sha256(competition_id.encode()).hexdigest()[:10]


class Result(NamedTuple):
    """How a fixture's game stands. Its sides are 0 and 1, in the fixture's order."""

    id: GameId
    version: int = 0
    """It is 0 while the game is in play, so that a point changes nothing here."""
    voided: bool = False
    begun: bool = True
    """False if it is only opened, or all that was played in it has been undone."""
    finished: bool = False
    winner: int | None = None
    drawn: bool = False
    unplayed: bool = False
    counts: Counts = MappingProxyType({})
    score: str | None = None
    date: str | None = None
    sides: tuple[Players, ...] = ()
    """As the game has them."""
    agreement: Agreement | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(name_of, self.sides))

    @classmethod
    def of(
        cls, id: GameId, game: History[Any], opened_at: str, at_opening: Callable[[], object]
    ) -> "Result":
        """Read a game. `at_opening` gives its first state, and is called only if it is in play."""
        standing = game.game.standing(game.state)
        sides, finished = standing.sides, standing.finished
        won = [at for at, side in enumerate(sides) if standing.won and standing.won[0] in side]
        begun = finished or game.state != at_opening()
        counts = {column_for(name): pair for name, pair in standing.scores.items() if finished}
        first_count = next(("{}-{}".format(*pair) for pair in counts.values()), None)
        return cls(
            id,
            0 if begun and not finished else game.version,
            game.voided,
            begun,
            finished,
            winner=won[0] if won and finished else None,
            drawn=bool(standing.drawn),
            unplayed=standing.unplayed,
            counts=counts,
            score=standing.score or first_count,
            date=str(standing.date or opened_at[:10]),
            sides=sides,
            agreement=game.agreement if finished else None,
        )


def column_for(count: str) -> str:
    """Return a count's name in a table, where a game's own `points` are not the league's."""
    return f"{count}_scored" if count in _FIELDS_OF_A_ROW else count
