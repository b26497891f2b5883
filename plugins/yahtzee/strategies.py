"""Solving the Yahtzee strategies, keeping them, and playing by them.

Losing one costs only another solve. NumPy is imported only by a process that uses one.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from redis import Redis
from rq import Queue

from scorelog.domain.errors import NotFound, Unavailable
from scorelog.domain.messages import Command, Value
from scorelog.domain.yahtzee.card import Joker
from scorelog.domain.yahtzee.table import Table
from scorelog.plugins import Computer, LongJob, Work
from scorelog.services.backend import Backend
from scorelog.services.jobs.long import job_report, start_job

if TYPE_CHECKING:
    from scorelog.domain.yahtzee.solver import Strategy

SOLVE_SECONDS = 600


class Solve(Value):
    """Work out the Yahtzee strategy, unless it is kept already."""

    type: Literal["solve"] = "solve"
    joker: Joker = "forced"


class Strategies:
    """In Redis, or in `folder` where Redis is only in memory."""

    def __init__(self, redis: Redis, queue: Queue, folder: Path | None) -> None:
        self._redis: Any = redis
        self._queue = queue
        self._folder = folder
        self._loaded: dict[Joker, Strategy] = {}

    def get(self, joker: Joker) -> "Strategy":
        """Starts the solve if this is the first time that it is needed."""
        if (strategy := self.find(joker)) is None:
            percent = round(100 * self._solving(joker))
            raise Unavailable(
                f"The strategy is being computed ({percent}% done).",
                code="strategy_not_ready",
                progress={"done": percent, "total": 100},
                joker=joker,
            )
        return strategy

    def find(self, joker: Joker) -> "Strategy | None":
        import numpy as np

        from scorelog.domain.yahtzee.solver import SHAPE

        if joker not in self._loaded:
            data = self._read(joker)
            if len(data) == 8 * np.prod(SHAPE):
                self._loaded[joker] = np.frombuffer(data, dtype="<f8").reshape(SHAPE)
        return self._loaded.get(joker)

    def keep(self, joker: Joker, strategy: "Strategy") -> None:
        data = strategy.astype("<f8").tobytes()
        if self._folder:
            (self._folder / _name(joker)).write_bytes(data)
        else:
            self._redis.set(f"scorelog:{_name(joker)}", data)

    def _read(self, joker: Joker) -> bytes:
        if self._folder:
            file = self._folder / _name(joker)
            return file.read_bytes() if file.exists() else b""
        return self._redis.get(f"scorelog:{_name(joker)}") or b""

    def _solving(self, joker: Joker) -> float:
        key = f"scorelog:solving:{joker}"
        try:
            report = job_report(self._queue, (self._redis.get(key) or b"").decode())
            if report.status in ("queued", "started"):
                return report.progress.done / (report.progress.total or 1)
        except NotFound:
            pass
        # Two callers may both start one. The second job finds the strategy there, and ends.
        self._redis.set(key, start_job(self._queue, Solve(joker=joker)).id, ex=SOLVE_SECONDS)
        return 0


def _name(joker: Joker) -> str:
    return f"yahtzee-strategy-1-{joker}"


@cache
def strategies_of(backend: Backend) -> Strategies:
    return Strategies(backend.redis, backend.queues.long, backend.folder)


def _solve(request: Solve, work: Work) -> dict[str, Any]:
    from scorelog.domain.yahtzee.solver import solve

    strategies = strategies_of(work.backend)
    if (strategy := strategies.find(request.joker)) is None:
        strategy = solve(request.joker, work.progress)
        strategies.keep(request.joker, strategy)
    return {"joker": request.joker, "expected": float(strategy[0, 0, 0])}


def _move(table: Table, backend: Backend) -> Command:
    from scorelog.domain.yahtzee.coach import best_move

    return best_move(strategies_of(backend).get(table.opened.joker), table)


SOLVE = LongJob(request=Solve, run=_solve)
COACH = Computer(kind="yahtzee", move=_move)
