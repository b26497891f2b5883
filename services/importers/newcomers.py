"""The players and competitions that an import would bring, each with any that it is close to."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from more_itertools import collapse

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


def new_players(backend: Backend, openings: Sequence[Opening]) -> list[Newcomer]:
    directory = backend.players.directory()
    names = dict.fromkeys(collapse(getattr(opening, "players", None) or () for opening in openings))
    given = (name for name in names if isinstance(name, str) and not directory.called(name))
    registered = [directory.profile(id).name for id, _ in directory.registered()]
    return _new(backend, given, game_list(), lambda it: [p.name for p in it.players], registered)


def new_competitions(backend: Backend, openings: Sequence[Opening]) -> list[Newcomer]:
    names = filter(None, (getattr(opening, "competition", None) for opening in openings))
    with_fixtures = [at.state.name for at in backend.competitions.all() if not at.voided]
    prefix = term_list("competition", "")
    return _new(backend, names, prefix, lambda it: [it.competition or ""], with_fixtures)


def _new(
    backend: Backend,
    names: Iterable[str],
    prefix: str,
    names_in: Callable[[Any], list[str]],
    also_known: Iterable[str],
) -> list[Newcomer]:
    """A name is known if the list of games that `prefix` and its key make has any."""
    views, spelt = backend.projections, dict[str, str]()
    [terms] = views.read_served(lambda pipeline, at: pipeline.smembers(at.key("terms")))
    lists = [term for term in map(bytes.decode, terms) if term.startswith(prefix)]
    sizes = zip(lists, views.sizes(lists), strict=True)
    known = {term.removeprefix(prefix) for term, size in sizes if size}
    for name in also_known:
        known.add(name_key(name))
        spelt[name_key(name)] = name
    for name in names:
        spelt.setdefault(name_key(name), name)

    def spelling_of(key: str) -> str:
        for stream in (
            () if key in spelt else views.members(views.generations.served(), prefix + key, 1)
        ):
            at = fold_to(backend.store, stream, backend.store.version(stream)).checkpoint()
            spelt.update({name_key(name): name for name in names_in(at.game.standing(at.state))})
        return spelt.get(key, key)

    new = [key for key in spelt if key not in known]
    others = [key for key in (*known, *new) if not is_player_id(key)]
    close = {key: get_close_matches(key, others, 2, LIKENESS)[1:] for key in new[:MOST_COMPARED]}
    return [
        Newcomer(name=spelt[key], close_to=next(map(spelling_of, close.get(key, ())), None))
        for key in new
    ]
