"""What an importer finds in a file: games to store, and lines to reject."""

import json
from collections.abc import Mapping, Sequence, Set
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from pydantic import Field

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.domain.messages import Command, Opening, Value


class Remark(NamedTuple):
    """What the reader of a report should know of a game that was stored."""

    note: str
    code: str
    params: Mapping[str, Any]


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

    @property
    def id(self) -> str:
        digest = sha256(json.dumps([self.opening.kind, self.content]).encode()).hexdigest()
        return f"{self.opening.kind}-{digest[:16]}"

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
    def because(cls, line: int, error: ScorelogError) -> "Rejected":
        return cls(line, str(error), error.code, error.params)


Finding = Found | Rejected


class Imported(Value):
    """What became of one finding."""

    line: int
    status: Literal["imported", "duplicate", "rejected"]
    id: str | None = None
    version: int | None = None
    reason: str | None = None
    note: str | None = Field(default=None, description="What to check in a game that is stored.")
    code: str | None = Field(default=None, description="Of the reason, or of the note.")
    params: dict[str, Any] | None = None

    @classmethod
    def of(cls, found: Found, id: str, version: int, is_new: bool) -> "Imported":
        remark = found.remark._asdict() if found.remark else {}
        status = "imported" if is_new else "duplicate"
        return cls(line=found.line, status=status, id=id, version=version, **remark)

    @classmethod
    def rejecting(cls, rejected: Rejected) -> "Imported":
        return cls(status="rejected", **rejected._asdict())
