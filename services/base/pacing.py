"""Work that takes time: loops that can be stopped between two steps, progress, and waiting."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Pace = Callable[[float], None]
"""Told before each step how many seconds of processor the loop has taken. It raises to stop it."""

_PACE: ContextVar[Pace | None] = ContextVar("pace", default=None)


@contextmanager
def pacing(pace: Pace) -> Iterator[None]:
    token = _PACE.set(pace)
    try:
        yield
    finally:
        _PACE.reset(token)


def paced(items: Iterable[T]) -> Iterator[T]:
    """Wrap any loop whose length a caller chooses. Outside `pacing` it costs nothing."""
    pace = _PACE.get()
    return _stepping(items, pace) if pace else iter(items)


class PacedList(list[T]):
    """A list whose loops are paced, for the rules, which know nothing of pace."""

    def __iter__(self) -> Iterator[T]:
        return paced(super().__iter__()) if len(self) > 1 else super().__iter__()


def wait_until(condition: Callable[[], object], seconds: float, every: float = 0.02) -> bool:
    """Look until a condition holds or the time is up, and return whether it does."""
    deadline = time.monotonic() + seconds
    while not (holds := bool(condition())) and time.monotonic() < deadline:
        time.sleep(every)
    return holds


def _stepping(items: Iterable[T], pace: Pace) -> Iterator[T]:
    began = time.thread_time()
    for item in items:
        pace(time.thread_time() - began)
        yield item


Progress = Callable[[int, int], None]
"""Told how much is done, and out of how much."""
