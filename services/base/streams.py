"""The categories of stream. A stream's name is its category's prefix, and then its id."""

from enum import Enum
from typing import Any

from scorelog.domain.errors import NotFound, Refused

ID_PATTERN = r"[A-Za-z0-9_-]{1,64}"
"""No id holds a colon, so a stream of one category is never taken for one of another."""


class Category(Enum):
    """A sort of stream, with its prefix and its one decider. Games get theirs from plug-ins."""

    GAME = "", None
    PLAYER = "player:", "scorelog.domain.registration:PLAYER"
    COMPETITION = "competition:", "scorelog.domain.competition:COMPETITION"
    MEMBERSHIP = "membership:", "scorelog.domain.membership:MEMBERSHIP"

    def __init__(self, prefix: str, decider: str | None) -> None:
        self.prefix, self.decider = prefix, decider
        self.noun = self.name.lower()

    def stream(self, id: str) -> str:
        return self.prefix + id

    def holds(self, stream: str) -> bool:
        return category_of(stream) is self


STREAM_PATTERN = f"(?:{'|'.join(category.prefix for category in Category)}){ID_PATTERN}"
_BY_NOUN = {category.noun: category for category in Category if category.prefix}


def category_of(stream: str) -> Category:
    return category_of_kind(stream.rpartition(":")[0])


def category_of_kind(kind: str | None) -> Category:
    """Return where a decider's streams are. Any kind but a category's own is a kind of game."""
    return _BY_NOUN.get(kind or "", Category.GAME)


def id_of(stream: str) -> str:
    return stream.removeprefix(category_of(stream).prefix)


def no_such_stream(stream: str, category: Category | None = None) -> NotFound:
    category = category or category_of(stream)
    noun, id = category.noun, stream.removeprefix(category.prefix)
    named: dict[str, Any] = {noun: id}
    return NotFound(f'There is no {noun} "{id}".', code=f"no_such_{noun}", **named)


def exists_already(stream: str) -> Refused:
    noun, id = category_of(stream).noun, id_of(stream)
    named: dict[str, Any] = {noun: id}
    return Refused(f'There is already a {noun} "{id}".', code=f"{noun}_exists", **named)
