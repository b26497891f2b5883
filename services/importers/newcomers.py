"""The players and competitions that an import would bring, each with any that it is close to."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from itertools import compress, islice
from typing import Any

from scorelog.domain.messages import Opening, Value
from scorelog.domain.players import is_player_id, name_key
from scorelog.services.backend import Backend
from scorelog.services.projections.views.lists import game_list, term_list
from scorelog.services.store.folding import fold_to

MOST_COMPARED = 200
LIKENESS = 0.75


class Newcomer(Value):
    name: str
    close_to: str | None = None


def new_players(backend: Backend, names: Iterable[str]) -> list[Newcomer]:
    directory = backend.players.directory()
    given = (name for name in dict.fromkeys(names) if not directory.called(name))
    return _players(backend).new_among(given)


def new_competitions(backend: Backend, openings: Sequence[Opening]) -> list[Newcomer]:
    names = filter(None, (getattr(opening, "competition", None) for opening in openings))
    with_fixtures = [at.state.name for at in backend.competitions.all() if not at.voided]
    prefix = term_list("competition", "")
    return _Known(backend, prefix, lambda it: [it.competition or ""], with_fixtures).new_among(
        names
    )


def players_like(backend: Backend, name: str) -> list[str]:
    """Return a few known players whose names are close to this one, or hold it."""
    known, key = _players(backend), name_key(name)
    holding = (other for other in sorted(known.keys) if key and key in other)
    close = dict.fromkeys([*get_close_matches(key, known.keys, cutoff=LIKENESS), *holding])
    return [known.spelling_of(other) for other in islice(close, 5)]


def _players(backend: Backend) -> "_Known":
    directory = backend.players.directory()
    registered = [directory.profile(id).name for id, _ in directory.registered()]
    entered = [player.name for at in backend.competitions.all() for player in at.state.players()]
    return _Known(
        backend, game_list(), lambda it: [p.name for p in it.players], entered + registered
    )


class _Known:
    """The names that a store has: those whose list, after this `prefix`, has a game."""

    def __init__(
        self,
        backend: Backend,
        prefix: str,
        names_in: Callable[[Any], list[str]],
        also: Iterable[str],
    ) -> None:
        self._backend, self._prefix, self._names_in = backend, prefix, names_in
        self._spelt = {name_key(name): name for name in also}
        [terms] = backend.projections.read_served(
            lambda pipeline, at: pipeline.smembers(at.key("terms"))
        )
        lists = [term for term in map(bytes.decode, terms) if term.startswith(prefix)]
        listed = (
            it.removeprefix(prefix) for it in compress(lists, backend.projections.sizes(lists))
        )
        self.keys = {key for key in (*listed, *self._spelt) if key and not is_player_id(key)}

    def new_among(self, names: Iterable[str]) -> list[Newcomer]:
        for name in names:
            self._spelt.setdefault(name_key(name), name)
        new = [key for key in self._spelt if key not in self.keys]
        others = [*self.keys, *new]
        close = {
            key: get_close_matches(key, others, 2, LIKENESS)[1:] for key in new[:MOST_COMPARED]
        }
        return [
            Newcomer(
                name=self._spelt[key],
                close_to=next(map(self.spelling_of, close.get(key, ())), None),
            )
            for key in new
        ]

    def spelling_of(self, key: str) -> str:
        views, store = self._backend.projections, self._backend.store
        for stream in (
            ()
            if key in self._spelt
            else views.members(views.generations.served(), self._prefix + key, 1)
        ):
            at = fold_to(store, stream, store.version(stream)).checkpoint()
            self._spelt |= {
                name_key(name): name for name in self._names_in(at.game.standing(at.state))
            }
        return self._spelt.get(key, key)
