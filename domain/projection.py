"""Projections across games: a new question, asked of every game that was ever stored.

A game *contributes* parts under keys. A key's value is `evolve` folded from `initial` over its
parts, in order of play. When a game changes, its parts are replaced as a whole, so a projection
needs no code for undo or for retries.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from more_itertools import flatten, map_reduce

from scorelog.domain.directory import Directory
from scorelog.domain.errors import Malformed
from scorelog.domain.game import Fact, Game
from scorelog.domain.history import still_standing
from scorelog.domain.messages import Event, View
from scorelog.domain.players import name_key

LONGEST_KEY = 255
LARGEST_VALUE = 8 * 1024 * 1024
"""Of a part or a value, in bytes of JSON."""
_NOBODY = Directory()
_MAYBE_NO_TEXT = re.compile(r'":(?:(?<=\d":)|(?<=true":)|(?<=false":)|(?<=null":))')
"""The end of a key that JSON may have made of a number, a truth value or None."""
_ENCODER = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":"))


class PlayedGame:
    """One game as it stands, which is what a projection's `contribute` is given."""

    def __init__(
        self,
        id: str,
        game: Game[Any],
        state: Any,
        opened_at: str,
        facts: Callable[[], Sequence[Fact]],
        directory: Directory = _NOBODY,
        voided: bool = False,
    ) -> None:
        self.id = id
        self.kind = game.kind
        self.state = state
        self.opened_at = opened_at
        self.voided = voided
        self.who = partial(directory.who, opened_at=opened_at)
        """From a `Player` in the state or an event to the person that they are now."""
        self.standing = game.standing(state)
        if not directory.is_empty:
            self.standing = self.standing.with_each(self.who)
        self.finished = self.standing.finished
        self.players = self.standing.players
        self.date = str(self.standing.date or opened_at[:10])
        self.order = f"{self.date} {self.standing.round:03} {opened_at}"
        """It sorts games in order of play: by date, then by round, then as they were opened."""
        self._game = game
        self._facts = facts

    @cached_property
    def view(self) -> View:
        return self._game.view(self.state)

    @cached_property
    def facts(self) -> Sequence[Fact]:
        """The events below, each with its version."""
        return still_standing(self._facts())

    @cached_property
    def events(self) -> Sequence[Event]:
        """The events that no undo has taken back, the opening first. They are read on demand."""
        return [fact.event for fact in self.facts]


class Folded(NamedTuple):
    """A key's value as JSON, and what is served for it."""

    value: str
    shown: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Projection:
    """A question asked of all games. Its functions are pure, and its parts and values JSON."""

    name: str
    kinds: Sequence[str] | None
    """The kinds of game that it reads. None reads every kind."""
    contribute: Callable[[Any], Mapping[str, Any]]
    """From a `PlayedGame` to that game's parts, by key."""
    initial: Any
    evolve: Callable[[Any, Any], Any]
    """From a key's value and its next part to the new value. It may change the old one."""
    view: Callable[[Any], Any] = lambda value: value
    """From a key's value to what is served."""
    in_any_order: bool = False
    """Whether the order of play does not matter, as to a sum. A late result is then cheap."""
    by_player: bool = False
    """Whether its keys are players. Any name of a registered player then finds their id."""
    keys_are_names: bool = False
    """Whether keys that differ only in letter case are one. It is served as it was first spelt."""
    revision: int = 1
    """Raise it when any of the functions changes, and the projection is rebuilt by itself."""

    def __post_init__(self) -> None:
        if isinstance(self.kinds, str):
            raise TypeError(f'kinds takes a list, such as ["{self.kinds}"]')
        if type(self.revision) is not int:
            raise TypeError("revision takes a whole number")

    def reads(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def order_of(self, game: PlayedGame) -> str:
        return game.opened_at if self.in_any_order else game.order

    def parts_of(self, game: PlayedGame) -> dict[str, str]:
        """Return a game's parts as JSON, by key."""
        parts = self.contribute(game)
        if not isinstance(parts, Mapping):
            raise _cannot_store("contribute", f"{parts!r:.80} is not a dict of parts by key")
        for key in parts:
            if not (isinstance(key, str) and 0 < len(key) <= LONGEST_KEY and _is_unicode(key)):
                rule = f"a key is text of 1 to {LONGEST_KEY} characters"
                raise _cannot_store("contribute", f"{rule}, not {key!r:.80}")
        if self.keys_are_names:
            by_name = map_reduce(parts.items(), lambda spelt_part: name_key(spelt_part[0]))
            parts = {key: spelt_parts for key, spelt_parts in by_name.items() if key}
        return {key: _as_json("contribute", part) for key, part in parts.items()}

    def fold(self, parts: Iterable[str], start: str | None = None) -> Folded:
        """Fold parts into a value, beginning at `start` or else at `initial`. All are JSON."""
        if self.keys_are_names:
            return self._fold_under_a_name(parts, start)
        value = json.loads(start or _as_json("initial", self.initial))
        for part in parts:
            value = self.evolve(value, json.loads(part))
        stored = _as_json("evolve", value)
        return Folded(stored, _as_json("view", self.view(json.loads(stored))))

    def _fold_under_a_name(self, parts: Iterable[str], start: str | None) -> Folded:
        """The name's first spelling goes along with the value, and on a line before its view."""
        name, value = json.loads(start or _as_json("initial", [None, self.initial]))
        for spelling, part in flatten(map(json.loads, parts)):
            name, value = name or spelling, self.evolve(value, part)
        stored = _as_json("evolve", [name, value])
        shown = _as_json("view", self.view(json.loads(stored)[1]))
        return Folded(stored, f"{json.dumps(name)}\n{shown}")


def as_served(key: str, shown: bytes) -> tuple[str, bytes]:
    """Return a stored key as it is spelt for readers, with its view."""
    spelling, _, view = shown.rpartition(b"\n")
    return json.loads(spelling) if spelling else key, view


def _as_json(source: str, value: object) -> str:
    try:
        text = _ENCODER.encode(value)
        if _MAYBE_NO_TEXT.search(text):
            _require_text_keys(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise _cannot_store(source, str(error)) from None
    if len(text) > LARGEST_VALUE:
        raise _cannot_store(source, f"it is over {LARGEST_VALUE:,} bytes of JSON")
    return text


def _require_text_keys(value: Any) -> None:
    """Refuse a key such as 6, which JSON would turn into "6" and the next part would miss."""
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise TypeError(f"the keys of a dict must be text, not {key!r}")
        value = value.values()
    elif not isinstance(value, list | tuple):
        return
    for item in value:
        if type(item) not in (str, int, float):
            _require_text_keys(item)


def _is_unicode(text: str) -> bool:
    return text.encode(errors="replace").decode() == text


def _cannot_store(source: str, cause: str) -> Malformed:
    return Malformed(f"{source} gave what cannot be stored: {cause}.", code="not_storable")
