"""A game that takes long to fold is folded in a thread, so that no other game waits for it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from scorelog.services.base.background import carrying_on
from scorelog.services.base.pacing import pacing

LONGEST_SECONDS = 0.03


class _TooLong(BaseException):
    """It is no fault of the game, so it passes every `except Exception`."""


class Aside:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="long-fold")
        self._folds: dict[str, Future[object]] = {}

    def streams(self) -> set[str]:
        """Return those that are still in the thread's hands."""
        self._folds = {stream: fold for stream, fold in self._folds.items() if not fold.done()}
        return set(self._folds)

    def fold(self, streams: Sequence[str], project: Callable[[Sequence[str]], object]) -> None:
        """Fold the streams now, but for those that turn out to be long."""
        try:
            with pacing(_keep_it_short):
                project(streams)
        except _TooLong:
            if len(streams) == 1:
                task = carrying_on("A long fold")(project)
                self._folds[streams[0]] = self._thread.submit(task, streams)
            else:
                for stream in streams:
                    self.fold([stream], project)


def _keep_it_short(seconds: float) -> None:
    if seconds > LONGEST_SECONDS:
        raise _TooLong
