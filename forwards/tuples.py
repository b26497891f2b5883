"""A quicker way to make a named tuple, from all of its fields."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])

made: Callable[[type[T], tuple[Any, ...]], T] = tuple.__new__
