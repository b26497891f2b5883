"""Who plays: somebody known only by name, or a registered player with an id and a record."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Value

Skill = Literal["weak", "middle", "strong"]
LONGEST_NAME = 100


def printable(text: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise Malformed("A name cannot hold control characters.", code="control_characters")
    return unicodedata.normalize("NFC", text)


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME),
    AfterValidator(printable),
]


class Player(Value):
    name: str
    id: str | None = None
    skill: Skill | None = None


def is_player_id(text: str) -> bool:
    return re.fullmatch(r"p-[0-9a-f]{16}", text) is not None


def repeats_a_registered_player(players: Iterable[Player]) -> bool:
    ids = [player.id for player in players if player.id]
    return len(set(ids)) < len(ids)


def as_named(player: Player) -> str:
    """Return what a command could have said to mean this player, as an event has them."""
    printable(player.name)
    if player.id and not is_player_id(player.id):
        raise Malformed(f"{player.id!r:.80} is not a player's id.", code="no_such_player")
    return player.id or player.name[:LONGEST_NAME].strip()  # Normalising can lengthen a name.
