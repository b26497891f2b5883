"""Import paths of earlier releases, which keep working. Nothing in scorelog needs them."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from scorelog.forwards.table import FORWARDS

_ROOT = "scorelog."
_LEFT_BY_NAMES = {old.partition(":")[0] for old in FORWARDS if ":" in old}


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def attribute(old: str) -> Any:
    """Return a property for an attribute that has become a function of its object."""
    return property(lambda owner: resolve_name(_ROOT + FORWARDS[old])(owner))


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT) if name.startswith(_ROOT) else ""
        if old in FORWARDS:
            return ModuleSpec(name, _Alias(_ROOT + FORWARDS[old]))
        if old in _LEFT_BY_NAMES and (spec := PathFinder.find_spec(name, path)) and spec.loader:
            spec.loader.create_module = partial(_with_old_names, old)  # type: ignore[method-assign]
            return spec
        return None


class _Alias(Loader):
    """It makes an old path give the very module that the new one does."""

    def __init__(self, new: str) -> None:
        self._new = new

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new)


def _with_old_names(old: str, spec: ModuleSpec) -> ModuleType:
    """Return an empty module that will also answer for the names that have left it."""

    def find(name: str) -> Any:
        if new := FORWARDS.get(f"{old}:{name}"):
            return resolve_name(_ROOT + new)
        raise AttributeError(f"module {spec.name!r} has no attribute {name!r}")

    module = ModuleType(spec.name)
    module.__getattr__ = find  # type: ignore[method-assign]
    return module
