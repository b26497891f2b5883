"""Competitions as they stand, kept in each process's memory and brought up to date when read.

A fixture's game is opened for the sides that the results so far give it, so a writer needs them
all at once, with no worker in between. Readers then get the same, and are never behind.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from pydantic_core import to_json

from scorelog.domain.competition.entrants import numbers_of
from scorelog.domain.competition.results import PREFIX, GameId, Result, tag_of
from scorelog.domain.competition.situation import Situation
from scorelog.domain.competition.view import CompetitionView, view
from scorelog.domain.corrections import with_players
from scorelog.domain.directory import Directory
from scorelog.domain.errors import Unreadable, some_of
from scorelog.domain.players import as_named, name_key
from scorelog.services.base.pacing import paced
from scorelog.services.base.streams import Category, id_of, no_such_stream
from scorelog.services.projections.across.sources import Sources
from scorelog.services.store.folding import Checkpoint, Fold, fold_to
from scorelog.services.store.states import States
from scorelog.services.store.watching import FeedWatch


def tag_in(stream: str) -> str | None:
    """Return the tag that a competition's stream shares with those of its games."""
    if Category.COMPETITION.holds(stream):
        return tag_of(id_of(stream))
    game = GameId.parse(stream)
    return game.tag if game else None


@dataclass(frozen=True)
class Current:
    """One competition at one moment. Its players are the people that they are now."""

    at: Checkpoint
    directory: Directory
    situation: Situation
    stuck: Collection[str]

    def as_entered(self, name: str) -> str:
        """Return the name under which somebody was entered, given any name or id of theirs."""
        [id, *namesakes] = self.directory.called(name) or [""]
        return name if namesakes else self._entered_by_id.get(id, name)

    def entrants_called(self, names: str | Sequence[str]) -> list[int]:
        """Return the numbers of the entrants who answer to a name, or to those of a pair."""
        given = [names] if isinstance(names, str) else names
        found = numbers_of(self.at.state, list(map(self.as_entered, given)))
        return found or numbers_of(self.situation.state, names)

    @cached_property
    def _entered_by_id(self) -> dict[str, str]:
        people = ((self.directory.who(p, self.at.opened_at), p) for p in self.at.state.players())
        return {person.id: as_named(entered) for person, entered in people if person.id}

    @cached_property
    def view(self) -> CompetitionView:
        shown = view(self.situation, self.at.version, self.at.voided)
        warning = f"Stuck games count only as far as they got: {some_of(self.stuck)}."
        return (
            shown.model_copy(update={"warnings": [*shown.warnings, warning]})
            if self.stuck
            else shown
        )

    @cached_property
    def document(self) -> bytes:
        return to_json(self.view)


@dataclass
class _Known:
    """What a process knows of one competition's games."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    grown: set[str] = field(default_factory=set)
    results: dict[GameId, Result] = field(default_factory=dict)
    stuck: set[str] = field(default_factory=set)
    current: Current | None = None


class Competitions:
    """Reads competitions. It finds their streams once, and from then on follows the feed."""

    def __init__(self, backend: Sources) -> None:
        self._backend, self._store, self.plugins = backend, backend.store, backend.plugins
        self._lock, self._watch = threading.Lock(), FeedWatch(backend.store)
        self._folds: dict[str, Fold] = {}
        """By id, each competition's own stream."""
        self._known: defaultdict[str, _Known] = defaultdict(_Known)

    def all(self) -> list[Checkpoint]:
        """Return every competition's decisions, the newest first."""
        with self._lock:
            self._catch_up()
            found = [at for fold in self._folds.values() if (at := fold.reached)]
        return sorted(found, key=lambda at: (at.opened_at, at.stream), reverse=True)

    def named(self, name: str) -> str | None:
        """Return the id of the competition that has this name, in any case, and is not void."""
        return self.ids_by_name().get(name_key(name))

    def ids_by_name(self) -> dict[str, str]:
        standing = (at for at in reversed(self.all()) if not at.voided)
        return {name_key(at.state.name): id_of(at.stream) for at in standing}

    def id_with_tag(self, tag: str) -> str | None:
        return next((id for at in self.all() if tag_of(id := id_of(at.stream)) == tag), None)

    def read(self, id: str) -> Current:
        with self._lock:
            self._catch_up()
            if id not in self._folds:
                raise no_such_stream(id[:80], Category.COMPETITION)
            at, known = self._folds[id].checkpoint(), self._known[tag_of(id)]
        directory = self._backend.players.directory()
        with known.lock:
            self._read_games(known)
            old = known.current
            if not old or old.at.version < at.version or old.directory is not directory:
                state = with_players(at.state, partial(directory.who, opened_at=at.opened_at))
            elif (old.situation.results, old.stuck) == (known.results, known.stuck):
                return old
            else:
                at, state = old.at, old.situation.state
            situation = Situation(id, state, known.results.values())
            known.current = Current(at, directory, situation, set(known.stuck))
            return known.current

    def with_warning(self, game: dict[str, Any], name: object) -> dict[str, Any]:
        """Warn in a new game's reply if it names a competition, on none of whose fixtures it is."""
        if not (id := self.named(str(name))):
            return game
        warning = (
            f'"{name}" is a competition with fixtures. This game is on none of them, and so not in '
            f"its tables. Void it, and use `scorelog competition result {id}`."
        )
        return game | {"warnings": [*game.get("warnings", ()), warning]}

    def _catch_up(self) -> None:
        with self._watch.changes() as changed:
            if changed is None:
                prefixes = (Category.COMPETITION.prefix, PREFIX)
                changed = {stream for prefix in prefixes for stream in self._store.streams(prefix)}
                self._states = States(self._store, self._backend.projections)
                self._folds, self._known = {}, defaultdict(_Known)
            for stream in changed:
                if id := GameId.parse(stream):
                    self._known[id.tag].grown.add(stream)
            own = self._states.load(list(filter(Category.COMPETITION.holds, changed)))
            self._folds |= {id_of(stream): fold for stream, fold in own.items()}

    def _read_games(self, known: _Known) -> None:
        """Read the games that have grown. One that grows meanwhile is marked again."""
        streams = list(known.grown.copy())
        known.grown.difference_update(streams)
        try:
            for stream, fold in paced(self._states.load(streams).items()):
                result = self._result_of(fold)
                known.results[result.id] = result
                (known.stuck.add if fold.stuck else known.stuck.discard)(stream)
        except BaseException:
            known.grown.update(streams)
            raise

    def _result_of(self, fold: Fold) -> Result:
        """A game that cannot be read at all is taken to be in play, so its fixture is not free."""
        id = GameId.parse(fold.stream)
        assert id
        if at := fold.reached:
            with suppress(Unreadable):
                opened = partial(fold_to, self._store, fold.stream, 1)
                return Result.of(
                    id, at.history(), at.opened_at, lambda: opened().checkpoint().state
                )
        return Result(id)
