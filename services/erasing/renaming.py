"""One stream's events with a stand-in for a person's name, whatever its kind of game.

Events are changed as JSON, so that an old one keeps its schema, and a plug-in needs no code for it.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import PydanticUserError
from pydantic_core import from_json, to_json

from scorelog.domain.erasure import Sought
from scorelog.domain.players import Player, name_key
from scorelog.services.base.plugins import Plugins
from scorelog.services.base.streams import Category, id_of
from scorelog.services.store.records import Record, chain

DATA = b',"data":'
_NO_TEXTS = ("kind", "format")
"""Fields whose words are never a person's, as in `best-of-3`."""


class Renaming:
    """Puts the stand-in into the events of one stream, but for the fields that are `kept`.

    Where the rules must still tell a person's spellings `apart`, each gets a stand-in of its own.
    """

    def __init__(
        self,
        sought: Sought,
        stream: str,
        opened_at: str,
        players: Set[Player],
        plugins: Plugins,
        kept: Sequence[str] = (),
        apart: bool = False,
    ) -> None:
        self._sought, self._stream, self._opened_at = sought, stream, opened_at
        self._kept, self._apart, self._vocabulary = kept, apart, vocabulary_of(plugins)
        theirs = {player for player in players if sought.stand_in_for(player, opened_at)}
        self._own, self._others = ({it.name for it in some} for some in (theirs, players - theirs))
        self._spellings: dict[str, list[str]] = {}
        self.fields: dict[str, None] = {}
        """Those that have been changed so far."""
        self.texts: dict[tuple[str, str], str] = {}
        """By its field and what it said, what each text such as a title says now."""

    def of(self, records: Iterable[Record], previous: bytes) -> Iterator[Record]:
        """Yield the records renamed, and chained anew from the hash before them."""
        for record in records:
            head, _, data = record.body.partition(DATA)
            old = from_json(data[:-1])
            new = {field: self._field(field, value) for field, value in old.items()}
            body = record.body if new == old else b"%s%s%s}" % (head, DATA, to_json(new))
            previous = chain(previous, self._stream, record.version, body)
            yield record._replace(body=body, hash=previous)

    def _field(self, field: str, value: Any) -> Any:
        if field in self._kept:
            return value
        change = self._in_a_profile if Category.PLAYER.holds(self._stream) else self._in_a_game
        if (new := change(field, value)) != value:
            self.fields[field] = None
        return new

    def _in_a_profile(self, field: str, value: Any) -> Any:
        """Somebody else's stream has a name that they do not share only by a slip, since undone."""
        sought, is_own = self._sought, id_of(self._stream) in self._sought.erasure.ids
        is_named = field in ("name", "other") and sought.tenures_of(value)
        if is_own and (is_named or field == "name"):
            return sought.numbered(value, sought.erasure.stand_in)
        return sought.erasure.stand_in if is_named and not sought.is_shared(value) else value

    def _in_a_game(self, field: str, value: Any) -> Any:
        if player := _as_player(value):
            return value | {"name": self._name_of(player)}
        if isinstance(value, dict):
            return {self._text(field, key): self._in_a_game(key, it) for key, it in value.items()}
        if isinstance(value, list):
            return [self._in_a_game(field, item) for item in value]
        return (
            self._text(field, value) if isinstance(value, str) and field not in _NO_TEXTS else value
        )

    def _text(self, field: str, text: str) -> str:
        if text in self._vocabulary or not self._sought.may_be_in(text):
            return text
        if text in self._own | self._others:  # A plug-in may keep its players as plain text.
            is_only_theirs = text not in self._others
            return self._name_of(Player(name=text), is_theirs=True) if is_only_theirs else text
        new = self._sought.taken_out_of(text, self._others, is_theirs=bool(self._own))
        if new != text:
            self.texts[field, text] = new
        return new

    def _name_of(self, player: Player, is_theirs: bool = False) -> str:
        stand_in = self._sought.stand_in_for(player, self._opened_at)
        if not (stand_in := stand_in or (self._sought.erasure.stand_in if is_theirs else None)):
            return player.name
        if not self._apart:
            return stand_in
        # Names that differ get numbers. Spellings of one name get spaces, which no name's key has.
        spellings = self._spellings.setdefault(name_key(player.name), [])
        spellings += [player.name] * (player.name not in spellings)
        spaced = stand_in.replace(" ", " " * (spellings.index(player.name) + 1), 1)
        return self._sought.numbered(player.name, spaced)


def players_in(value: object) -> Iterator[Player]:
    """Yield every player in an event's JSON."""
    if player := _as_player(value):
        yield player
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from players_in(item)


def _as_player(value: object) -> Player | None:
    fits = isinstance(value, dict) and "name" in value and value.keys() <= {"name", "id", "skill"}
    if isinstance(value, dict) and fits and all(isinstance(it, str) for it in value.values()):
        return Player.model_construct(name=value["name"], id=value.get("id"))
    return None


@cache
def vocabulary_of(plugins: Plugins) -> frozenset[str]:
    """Return the fixed words of all events, such as `ace`, which are nobody's name there."""
    models = (model for game in plugins.kinds.values() for model in game.event_types.values())
    words: set[str] = set()
    for model in set(models):
        with suppress(PydanticUserError):  # A plug-in's event may have no schema.
            words.update(_words_in(model.model_json_schema()))
    return frozenset(words)


def _words_in(schema: object) -> Iterator[str]:
    if isinstance(schema, dict):
        for listed in (schema.get("enum"), [schema.get("const")], schema.get("properties")):
            yield from (word for word in listed or () if isinstance(word, str))
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _words_in(part)
