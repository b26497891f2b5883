"""A quicker way to make a named tuple, for the loops that make several for each event."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])

made: Callable[[type[T], tuple[Any, ...]], T] = tuple.__new__
"""`made(Fact, (1, 1, event))` is `Fact(1, 1, event)` in half the time. Give every field."""
