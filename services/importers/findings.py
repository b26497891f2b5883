"""What an importer finds in a file: games to store, and lines to reject."""

import datetime
import json
from collections.abc import Callable, Mapping, Sequence, Set
from hashlib import sha256
from typing import Any, Literal, NamedTuple, Self

from more_itertools import collapse
from pydantic import Field, ValidationError

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.messages import Command, Opening, Value, malformed
from scorelog.domain.projection import PlayedGame
from scorelog.services.store.folding import Checkpoint


class Remark(NamedTuple):
    """What the reader of a report should know of a game that was stored."""

    note: str
    code: str
    params: Mapping[str, Any]


class Difference(NamedTuple):
    """What a row says that its stored game does not."""

    scores: tuple[str, str] | None
    """The game's and the row's, both from the game's view, if they differ."""
    details: Mapping[str, tuple[object, object]]
    """Likewise each other thing that differs, such as the round."""
    corrections: Sequence[Command]


class Found(NamedTuple):
    line: int
    opening: Opening
    commands: Sequence[Command]
    content: object
    """The record as parsed, in JSON values. It decides the id, so its form must never change."""
    ending: Command | None = None
    """A last command that is no part of the id, and is added to a game stored without it."""
    remark: Remark | None = None
    guessed: Set[str] = frozenset()
    """The fields of the opening that the file does not state. A competition's own come first."""
    assumed: Mapping[str, str] = {}
    """For each option of the import that was left out and that mattered, the value taken."""
    compare: Callable[..., Difference] | None = None
    """With it, a row is the stored game of the same two sides, day and competition, if any.

    It is given that game's state, and whether that has the sides the other way round, and
    perhaps the only details that matter.
    """
    also_in: str | None = None
    """Another name under which its competition may have been stored."""
    attempt: int = 1
    """It counts up where the id is taken by a game that this record no longer is."""
    recognise: "Callable[[Found, PlayedGame], Difference | Remark | None] | None" = None
    """For a game that is not of two sides. It is given this record, and each stored game of its
    kind within a week, without its events. It returns None for another game, or a doubt to tell.
    """

    @property
    def names(self) -> list[str]:
        """Its players: the opening's `players`, and each command's `player`."""
        given = [getattr(self.opening, "players", None) or ()]
        given += (getattr(command, "player", ()) for command in self.commands)
        return list(dict.fromkeys(name for name in collapse(given) if isinstance(name, str)))

    @property
    def id(self) -> str:
        digest = sha256(json.dumps([self.opening.kind, self.content]).encode()).hexdigest()
        return f"{self.opening.kind}-{digest[:16]}" + f"-{self.attempt}" * (self.attempt > 1)

    def next_attempt(self) -> "Found":
        return self._replace(attempt=self.attempt + 1)

    def noting(self, remark: Remark | None) -> "Found":
        """Put a remark before the one that it has. Both are told, under the new one's code."""
        if remark and self.remark:
            remark = remark._replace(note=f"{remark.note} {self.remark.note}")
        return self._replace(remark=remark or self.remark)


class Rejected(NamedTuple):
    line: int
    reason: str
    code: str = Malformed.code
    params: Mapping[str, Any] = {}

    @classmethod
    def because(cls, line: int, error: ScorelogError | ValidationError) -> Self:
        if isinstance(error, ValidationError):
            error = malformed(error.errors())
        return cls(line, str(error), error.code, error.params)


class RejectedResult(Rejected):
    """A row of results that is rejected, though it shows who played."""

    players: Sequence[Sequence[str]]
    date: datetime.date | None


Finding = Found | Rejected


class Imported(Value):
    """What became of one finding."""

    line: int
    status: Literal["imported", "duplicate", "different", "updated", "rejected"]
    id: str | None = None
    version: int | None = None
    summary: str | None = Field(default=None, description="In a dry run, the game as it is read.")
    reason: str | None = None
    note: str | None = Field(default=None, description="What to check in a game that is stored.")
    code: str | None = Field(default=None, description="Of the reason, or of the note.")
    params: dict[str, Any] | None = None

    @classmethod
    def of(cls, found: Found, id: str | None, version: int | None, is_new: bool) -> "Imported":
        remark = found.remark._asdict() if found.remark else {}
        status = "imported" if is_new else "duplicate"
        return cls(line=found.line, status=status, id=id, version=version, **remark)

    @classmethod
    def rehearsed(cls, found: Found, at: Checkpoint, is_new: bool = True) -> "Imported":
        """Tell of a game that a dry run has decided and not stored."""
        summary = at.game.view(at.state).summary
        return cls.of(found, None, None, is_new).model_copy(update={"summary": summary})

    @classmethod
    def rejecting(cls, rejected: Rejected) -> "Imported":
        return cls(status="rejected", **rejected._asdict())
