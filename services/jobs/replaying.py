"""The replay job, which rebuilds every view, one game's, or one projection across games."""

import time
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from rq import Worker

from scorelog.domain.errors import Malformed, Unavailable
from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.base.pacing import Progress
from scorelog.services.base.streams import ID_PATTERN, no_such_stream
from scorelog.services.jobs.long import LongJob, Work
from scorelog.services.projections.across.rebuilding import begin_building, drop_abandoned
from scorelog.services.projections.across.reports import edition_of
from scorelog.services.projections.across.store import Slot, heads_of
from scorelog.services.projections.across.watchdog import Stuck
from scorelog.services.projections.views.generations import Generation
from scorelog.services.projections.views.replay import Replay
from scorelog.services.queues import JOBS
from scorelog.services.queues.failures import Cancelled

WORKER_PATIENCE_SECONDS = 15


class Rebuilt(Value):
    projection: str
    keys: int


def rebuild(backend: Backend, name: str, progress: Progress) -> Rebuilt:
    """Begin a rebuild, and wait while the projections' own workers do it."""
    begin_building(backend, name, edition_of(backend, name))
    deadline = time.monotonic() + WORKER_PATIENCE_SECONDS
    while True:
        heads = heads_of(backend, [name])[name]
        if heads.building is None:
            return Rebuilt(projection=name, keys=heads.keys)
        if heads.building.stuck:
            raise Stuck(heads.building.stuck, projection=name, game=heads.building.stuck_on)
        edition_of(backend, name)  # The last worker that has it may be gone.
        if time.monotonic() > deadline and not Worker.count(queue=backend.queues.projections):
            raise Unavailable(
                "No worker is running. The rebuild waits until one is.", code="no_worker"
            )
        backend.queues.keepers.send()
        try:
            progress(heads.building.taken, heads.appends)
        except Cancelled:
            Slot(backend.redis, name, "building").drop()
            raise
        time.sleep(0.05)


class Rebuild(Value):
    """Rebuild every game's view, or one game's, or one projection across games."""

    type: Literal["replay"] = "replay"
    game: Annotated[str, Field(pattern=f"^{ID_PATTERN}$")] | None = None
    projection: Annotated[str, Field(max_length=64)] | None = None

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.game and self.projection is not None:
            raise Malformed("Replay a game or a projection, not both.", code="game_and_projection")
        return self


def _check(request: Rebuild, backend: Backend) -> None:
    if request.game and not backend.store.version(request.game):
        raise no_such_stream(request.game)
    if request.projection is not None:
        edition_of(backend, request.projection)


def _run(request: Rebuild, work: Work) -> dict[str, Any]:
    backend = work.backend
    if request.projection is not None:
        return rebuild(backend, request.projection, work.progress).model_dump()
    replay = Replay(
        backend.store, backend.projections, work.progress, backend.roster.kinds_left_to_others()
    )
    if request.game:
        return replay.one(request.game).model_dump()

    def call_helpers(generation: Generation) -> None:
        queue = backend.queues.long
        for _ in range(Worker.count(queue=queue) - 1):
            queue.enqueue(f"{JOBS}.help_replay", generation, result_ttl=0)
        if not backend.in_process:
            backend.queues.projections.enqueue(f"{JOBS}.lend_a_core", generation, result_ttl=0)

    report = replay.everything(call_helpers)
    drop_abandoned(backend)
    return report.model_dump()


REPLAY = LongJob(request=Rebuild, run=_run, check=_check)
