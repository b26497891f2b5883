"""The paths and names of earlier releases, which keep working. Nothing in scorelog needs them."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, get_type_hints

from scorelog.forwards.table import MEMBERS, MODULES, NAMES

_ROOT = "scorelog."
_CHANGED = {old.partition(":")[0] for old in (*NAMES, *MEMBERS)}
_CHANGED |= {old.rpartition(".")[0] for old in MODULES}


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def attribute(function: str) -> Any:
    """Return a property for an attribute that has become a function of its object."""
    return property(lambda owner: resolve_name(_ROOT + function)(owner))


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT) if name.startswith(_ROOT) else ""
        if old in MODULES:
            return ModuleSpec(name, _Alias(_ROOT + MODULES[old]))
        if old in _CHANGED and (spec := PathFinder.find_spec(name, path)) and spec.loader:
            spec.loader.exec_module = partial(_with_old_names, old, spec.loader.exec_module)  # type: ignore[method-assign]
            return spec
        return None


class _Alias(Loader):
    """Makes an old path give the very module that the new one does."""

    def __init__(self, new: str) -> None:
        self._new = new

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new)


class _Member:
    """Gives, under an old name, what lies at the end of a path of attributes, or an adapter."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __get__(self, instance: object, owner: type) -> Any:
        if ":" in self._path:
            return resolve_name(_ROOT + self._path).__get__(instance, owner)
        if instance is not None:
            return attrgetter(self._path)(instance)
        holder, _, name = self._path.rpartition(".")
        return getattr(get_type_hints(owner)[holder] if holder else owner, name)


def _with_old_names(path: str, run: Callable[[ModuleType], None], module: ModuleType) -> None:
    """Run a module, and have it and its classes answer for the names that have left them."""
    run(module)
    own = vars(module).get("__getattr__")
    module.__getattr__ = partial(_old_name, path, module, own)  # type: ignore[method-assign]
    for place, members in MEMBERS.items():
        where, _, owner = place.partition(":")
        for old, new in members.items() if where == path else ():
            setattr(getattr(module, owner), old, _Member(new))


def _old_name(path: str, module: ModuleType, own: Callable[[str], Any] | None, name: str) -> Any:
    rest = NAMES.get(f"{path}:*")
    if new := NAMES.get(f"{path}:{name}"):
        return resolve_name(_ROOT + new)
    if f"{path}.{name}" in MODULES:
        return import_module(f"{_ROOT}{path}.{name}")
    if name == "__all__":
        left = (old.partition(":")[2] for old in NAMES if old.startswith(f"{path}:"))
        there = getattr(heir := import_module(_ROOT + rest), "__all__", vars(heir)) if rest else ()
        return [it for it in (*vars(module), *left, *there) if not it.startswith(("_", "*"))]
    # `from package import module` asks here first, and must then find the package's own.
    if rest and not (name.startswith("__") or PathFinder.find_spec(name, module.__path__)):
        return getattr(import_module(_ROOT + rest), name)
    if own:
        return own(name)
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
