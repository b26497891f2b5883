"""Every long job: scorelog's own, and those that plug-ins bring."""

from functools import cache
from typing import Any, Literal

from scorelog.domain.messages import Value
from scorelog.services.base.plugins import Plugins, unique
from scorelog.services.erasing.traces import clear_files
from scorelog.services.importers.forms import import_request
from scorelog.services.importers.importing import import_upload
from scorelog.services.importers.ledger import TakeBack, take_back
from scorelog.services.jobs.erasing import FINISH_ERASING
from scorelog.services.jobs.long import LongJob, Work
from scorelog.services.jobs.replaying import REPLAY
from scorelog.services.projections.views.projector import FOLD_PATIENCE_SECONDS, await_folds
from scorelog.services.verification.projections import ProjectionsCheck, await_projections
from scorelog.services.verification.streams import verify_store


class Verify(Value):
    type: Literal["verify"] = "verify"


def _verify(request: Verify, work: Work) -> dict[str, Any]:
    backend = work.backend
    await_projections(backend)
    theirs = backend.roster.kinds_left_to_others()
    views, across = backend.projections, ProjectionsCheck(backend)
    are_outdated = views.need_replay(backend.roster.newest_games())
    return verify_store(
        backend.store, views, work.progress, theirs, across, are_outdated
    ).model_dump()


def _import(request: Any, work: Work) -> dict[str, Any]:
    report = import_upload(work.backend, work.writer, request, work.progress)
    if report.erased_rows:  # The upload has passed through Redis's files.
        clear_files(work.backend)
    return report.model_dump(mode="json", exclude_none=True)


def _take_back(request: TakeBack, work: Work) -> dict[str, Any]:
    store = work.backend.store
    report = take_back(store, work.writer, request.id, work.progress)
    await_folds(store, store.marks.all_unfolded(), FOLD_PATIENCE_SECONDS)
    return report.model_dump()


@cache
def jobs_of(plugins: Plugins) -> dict[str, LongJob]:
    """Return the long jobs by their type."""
    own = {
        job.type: job
        for job in (
            REPLAY,
            FINISH_ERASING,
            LongJob(request=import_request(plugins), run=_import),
            LongJob(request=TakeBack, run=_take_back),
            LongJob(request=Verify, run=_verify),
        )
    }
    return own | unique("job", plugins.parts("jobs", LongJob), lambda job: [job.type], own)
