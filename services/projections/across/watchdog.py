"""Running a plug-in's projection so that its faults are named, and stop nothing else."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from redis import RedisError

from scorelog.domain.errors import ScorelogError, Unavailable
from scorelog.domain.projection import Folded, PlayedGame, Projection
from scorelog.services.projections.across.parts import Part

T = TypeVar("T")

PATIENCE_SECONDS = 10
"""How long a projection may take over one game or one part."""


class Stuck(Unavailable):
    """A projection cannot get past a game."""

    code = "projection_stuck"


class Watchdog:
    """Runs a projection's code. Inside `run`, `parts_of` and `fold` name the game at fault."""

    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._game, self._since = "", 0.0

    def parts_of(self, game: PlayedGame) -> set[Part]:
        self._turn_to(game.id)
        parts, order = self._projection.parts_of(game), self._projection.order_of(game)
        return {Part(key, order, game.id, part) for key, part in parts.items()}

    def fold(self, parts: Sequence[Part], start: str | None = None) -> Folded:
        def one_by_one() -> Iterator[str]:
            for part in parts:
                self._turn_to(part.game)
                yield part.json

        self._turn_to(parts[0].game if parts else self._game)
        return self._projection.fold(one_by_one(), start)

    def run(self, work: Callable[[], T]) -> T:
        """Do `work` in a thread that can be given up. Raises `Stuck` if it raises or hangs."""
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        self._turn_to(self._game)
        thread = threading.Thread(target=attempt, name=self._projection.name, daemon=True)
        thread.start()
        while not wait([outcome], PATIENCE_SECONDS / 20).done:
            if time.monotonic() - self._since > PATIENCE_SECONDS:
                _interrupt(thread)
                raise self._stuck(f"it did not finish within {PATIENCE_SECONDS} seconds")
        match error := outcome.exception():
            case None | RedisError():
                return outcome.result()
            case ScorelogError():
                raise self._stuck(str(error)) from error
        raise self._stuck(f"it raised {type(error).__name__}: {error}") from error

    def _turn_to(self, game: str) -> None:
        self._game, self._since = game, time.monotonic()

    def _stuck(self, cause: str) -> Stuck:
        name, game = self._projection.name, self._game
        cause = " ".join(cause.split()).rstrip(".:").encode(errors="replace").decode()
        detail = f'The projection "{name}" is stuck on the game "{game}": {cause:.300}.'
        return Stuck(detail, projection=name, game=game)


def _interrupt(thread: threading.Thread) -> None:
    """End an endless loop. A thread that is blocked stays, but takes no processor."""
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
