"""What an importer finds in a file: games to store, and lines to reject."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from scorelog.domain.messages import Command, Opening


class Found(NamedTuple):
    line: int
    opening: Opening
    commands: Sequence[Command]
    content: object
    """The record as parsed, in JSON values. It decides the id, so its form must never change."""

    @property
    def id(self) -> str:
        digest = sha256(json.dumps([self.opening.kind, self.content]).encode()).hexdigest()
        return f"{self.opening.kind}-{digest[:16]}"


class Rejected(NamedTuple):
    line: int
    reason: str


Finding = Found | Rejected
