"""Every long job: scorelog's own three, and those that plug-ins bring."""

from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from rq import Worker

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.backup.verify_store import verify_store
from scorelog.services.commands.requests import ID_PATTERN
from scorelog.services.importers.forms import import_request
from scorelog.services.importers.importing import import_upload
from scorelog.services.jobs.long import LongJob, Work
from scorelog.services.jobs.queues import JOBS
from scorelog.services.plugins import Plugins, unique
from scorelog.services.projections.across.rebuilding import drop_abandoned, rebuild
from scorelog.services.projections.across.reports import edition_of
from scorelog.services.projections.across.verifying import await_projections, verify_projections
from scorelog.services.projections.generations import Generation
from scorelog.services.projections.replay import Replay
from scorelog.services.store.folding import no_such_game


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


class Verify(Value):
    type: Literal["verify"] = "verify"


def _check_replay(request: Rebuild, backend: Backend) -> None:
    if request.game and not backend.store.version(request.game):
        raise no_such_game(request.game)
    if request.projection is not None:
        edition_of(backend, request.projection)


def _replay(request: Rebuild, work: Work) -> dict[str, Any]:
    backend = work.backend
    if request.projection is not None:
        return rebuild(backend, request.projection, work.progress).model_dump()
    replay = Replay(backend.store, backend.projections, work.progress, backend.roster.theirs())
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


def _verify(request: Verify, work: Work) -> dict[str, Any]:
    backend = work.backend
    await_projections(backend, work.progress)
    theirs = backend.roster.theirs()
    verdict = verify_store(backend.store, backend.projections, work.progress, theirs)
    verify_projections(backend, verdict, work.progress)
    return verdict.model_dump()


def _import(request: Any, work: Work) -> dict[str, Any]:
    report = import_upload(work.backend, work.writer, request, work.progress)
    return report.model_dump(mode="json", exclude_none=True)


@cache
def jobs_of(plugins: Plugins) -> dict[str, LongJob]:
    """Return the long jobs by their type."""
    own = {
        job.type: job
        for job in (
            LongJob(request=Rebuild, run=_replay, check=_check_replay),
            LongJob(request=import_request(plugins), run=_import),
            LongJob(request=Verify, run=_verify),
        )
    }
    return own | unique("job", plugins.parts("jobs", LongJob), lambda job: [job.type], own)
