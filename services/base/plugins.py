"""Plug-ins: how games, projections and their adapters get into scorelog.

Every command imports this module, so it imports nothing slow until a part is asked for.
"""

import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cached_property
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar

from scorelog.domain.errors import Malformed, ScorelogError
from scorelog.services.base.streams import Category

if TYPE_CHECKING:
    from scorelog.domain.game import Game
    from scorelog.domain.messages import Opening
    from scorelog.domain.projection import Projection

T = TypeVar("T")

GIVING_WAY = {"scorelog.plugins.ledger"}
ENTRY_POINTS = "scorelog.plugins"
VARIABLE = "SCORELOG_PLUGINS"
NAME_PATTERN = r"[A-Za-z0-9_-]{1,64}"
"""For a kind of game and for a projection, whose names go into keys and addresses."""


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """What a module brings, as its `PLUGIN`.

    Each part is the object itself, or its name as `"module:attribute"`, which is imported only
    by a process that needs it.
    """

    games: Sequence[object] = ()
    """Each a `Game`."""
    projections: Sequence[object] = ()
    """Each a `Projection`."""
    routes: Sequence[object] = ()
    """Each a FastAPI `APIRouter`, served under /api/v1."""
    jobs: Sequence[object] = ()
    """Each a `LongJob`."""
    computers: Sequence[object] = ()
    """Each a `Computer`."""
    forms: Sequence[object] = ()
    """Each a `TableForm` or `LineForm` of `forms`."""
    tables: Sequence[object] = ()
    """Each a `DataTable`."""
    commands: Sequence[object] = ()
    """Each a `Typer`, added to the `scorelog` command."""
    layouts: Sequence[object] = ()
    """Each a `Layout`."""
    import_flags: Sequence[object] = ()
    """Each a function from a `Session` and Typer options to the options of an import job."""
    examples: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """For the API's reference: under `Opening`, `Commands` or `JobRequest`, bodies by title."""

    def __post_init__(self) -> None:
        for name in (part.name for part in fields(self) if part.name != "examples"):
            if not isinstance(getattr(self, name), list | tuple):
                raise TypeError(f"{name} takes a list")


class Plugins:
    """The plug-ins of one process: the `installed` ones, and those that are `named`.

    Without `named`, they are taken from SCORELOG_PLUGINS when they are first needed.
    """

    def __init__(self, named: Mapping[str, Plugin] | None = None, installed: bool = True) -> None:
        self._named, self._installed = named, installed

    @cached_property
    def by_name(self) -> dict[str, Plugin]:
        installed = sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name)
        found = dict(_load(entry.module, entry.attr) for entry in installed if self._installed)
        if self._named is not None:
            return found | dict(self._named)
        given = filter(None, map(str.strip, os.environ.get(VARIABLE, "").split(",")))
        return found | dict(_load(_importable(name)) for name in given)

    @cached_property
    def games(self) -> "dict[str, Game[Any]]":
        from scorelog.domain.game import Game

        games = self.parts("games", Game)
        reserved = ["unknown", *(category.noun for category in Category if category.decider)]
        return unique("kind of game", games, lambda game: [game.kind], reserved)

    @cached_property
    def kinds(self) -> "dict[str, Game[Any]]":
        """The decider of every kind of stream: the games, and those of the other categories."""
        return self.games | {it.noun: resolve_name(it.decider) for it in Category if it.decider}

    @cached_property
    def projections(self) -> "dict[str, Projection]":
        from scorelog.domain.projection import Projection

        projections = self.parts("projections", Projection)
        return unique("projection", projections, lambda projection: [projection.name])

    def parse_opening(self, data: object) -> "Opening":
        from scorelog.domain.messages import parse_tagged

        openings = {kind: game.opening for kind, game in self.games.items()}
        return parse_tagged(openings, data, "kind", "game")

    def parts(self, role: str, *types: type[T]) -> list[tuple[str, T]]:
        """Import one field of every plug-in. Each part comes with its plug-in's name."""
        found = []
        for name, plugin in self.by_name.items():
            for given in getattr(plugin, role):
                with _importing(name):
                    part = resolve_name(given) if isinstance(given, str) else given
                if not isinstance(part, types):
                    wanted = " or ".join(kind.__name__ for kind in types)
                    raise _broken(name, f"lists a {type(part).__name__} in {role}, not a {wanted}")
                found.append((name, part))
        return found


INSTALLED = Plugins()
"""The default wherever plug-ins are handed in."""


def unique(
    what: str,
    parts: Iterable[tuple[str, T]],
    names_of: Callable[[T], Iterable[str]],
    reserved: Iterable[str] = (),
    pattern: str = NAME_PATTERN,
) -> dict[str, T]:
    """Index parts by the names that they take, and refuse a name that is taken already.

    A part of a plug-in that is newer than a release gives way, so that older plug-ins still load.
    """
    owners, found = dict.fromkeys(reserved, "scorelog itself"), {}
    for plugin, part in sorted(parts, key=lambda it: it[0] in GIVING_WAY):
        if plugin in GIVING_WAY and not owners.keys().isdisjoint(names_of(part)):
            continue
        for name in names_of(part):
            if name in owners:
                raise Malformed(
                    f'The plug-in "{plugin}" brings the {what} "{name}", '
                    f"but {owners[name]} has one of that name already.",
                    code="name_taken",
                    plugin=plugin,
                    name=name,
                )
            if not re.fullmatch(pattern, name):
                rule = "Use 1 to 64 letters, digits, _ and -"
                raise _broken(plugin, f'cannot call a {what} "{name}". {rule}')
            owners[name], found[name] = f'the plug-in "{plugin}"', part
    return found


def _importable(given: str) -> str:
    """Return the module for a name or a path, and put its folder on the path if that is needed."""
    path = Path(given).expanduser()
    is_path = path.suffix == ".py" or os.sep in given
    if is_path and not path.exists():
        raise _broken(given, "cannot be imported: there is no such file")
    module, folder = (path.stem, path.parent) if is_path else (given, Path())
    with _importing(given):
        known = find_spec(module.partition(".")[0])
    if known is None:
        sys.path.append(str(folder.absolute()))
    elif is_path and not Path(known.origin or "").resolve().is_relative_to(path.resolve()):
        raise _broken(given, f"has the name of another module, {known.origin}. Rename it")
    return module


def _load(name: str, attribute: str | None = None) -> tuple[str, Plugin]:
    with _importing(name):
        module = import_module(name)
    plugin = getattr(module, attribute or "PLUGIN", None)
    if not isinstance(plugin, Plugin):
        where = getattr(module, "__file__", None) or "its module"
        raise _broken(name, f"has no {attribute or 'PLUGIN'} = Plugin(...) in {where}")
    return name if attribute in (None, "PLUGIN") else f"{name}:{attribute}", plugin


@contextmanager
def _importing(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [f" ({at.filename}, line {at.lineno})" for at in frames if at.name == "<module>"]
        cause = f"{type(error).__name__}: {' '.join(str(error).split()).rstrip('.')}"
        raise _broken(plugin, f"cannot be imported: {cause}{''.join(places[-1:])}") from error


def _broken(plugin: str, problem: str) -> ScorelogError:
    return Malformed(f'The plug-in "{plugin}" {problem}.', code="plugin_broken", plugin=plugin)
