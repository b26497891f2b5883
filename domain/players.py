"""Who plays: somebody known only by name, or a registered player with an id and a record."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Value

Skill = Literal["weak", "middle", "strong"]
LONGEST_NAME = 100
_FORM_OF_AN_ID = "p- and 16 of 0-9 and a-f"


def printable(text: str) -> str:
    if not text.isprintable() and any(unicodedata.category(it) == "Cc" for it in text):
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


@lru_cache(maxsize=4_096)
def name_key(name: str) -> str:
    """Return what every spelling of a name shares, in any letter case, spacing or Unicode form."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(name.lower().split())


def identity_of(*team: Player) -> str:
    """Return what a player or a pair is told apart by. Unregistered names may differ in case."""
    return " / ".join(sorted(player.id or name_key(player.name) for player in team))


def warnings_about(names: Iterable[str]) -> list[str]:
    """Return a warning for each name that may have been meant as a registered player's id."""
    return [
        f'"{name}" looks like a mistyped id, and is taken as a name. An id is {_FORM_OF_AN_ID}.'
        for name in names
        if _resembles_an_id(name)
    ]


def warnings_about_namesakes(players: Iterable[Player]) -> list[str]:
    """Return a warning for each name that has two places, unless two ids tell them apart."""
    first: dict[str, Player] = {}
    shared = {}
    for player in players:
        if (key := name_key(player.name)) in first and not (player.id and first[key].id):
            shared[key] = player.name
        first.setdefault(key, player)
    return [
        f'"{name}" has two places in this game, and counts as one person. Rename one of them.'
        for name in shared.values()
    ]


def require_no_mistyped_id(text: str) -> str:
    if _resembles_an_id(text):
        detail = f'"{text}" looks like a mistyped id. One is {_FORM_OF_AN_ID}.'
        raise Malformed(detail, code="mistyped_id", given=text)
    return text


@lru_cache(maxsize=4_096)
def _resembles_an_id(text: str) -> bool:
    found = re.fullmatch(r"(?:player:)?(p[-_ ]?)?([0-9a-z]{4,24})", text.strip().lower())
    if not found or is_player_id(text):
        return False
    digits, others = (len(re.findall(kind, found[2])) for kind in ("[0-9]", "[g-z]"))
    marked = found[1] == "p-" and others <= len(found[2]) // 6
    return bool(digits and (marked or (digits < len(found[2]) >= 14 and others <= 2)))
