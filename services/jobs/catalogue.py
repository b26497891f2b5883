"""Every long job: scorelog's own three, and those that plug-ins bring."""

from functools import cache
from typing import Any, Literal

from scorelog.domain.messages import Value
from scorelog.services.base.plugins import Plugins, unique
from scorelog.services.importers.forms import import_request
from scorelog.services.importers.importing import import_upload
from scorelog.services.jobs.long import LongJob, Work
from scorelog.services.jobs.replaying import REPLAY
from scorelog.services.verification.projections import await_projections, verify_projections
from scorelog.services.verification.streams import verify_store


class Verify(Value):
    type: Literal["verify"] = "verify"


def _verify(request: Verify, work: Work) -> dict[str, Any]:
    backend = work.backend
    await_projections(backend)
    theirs = backend.roster.kinds_left_to_others()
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
            REPLAY,
            LongJob(request=import_request(plugins), run=_import),
            LongJob(request=Verify, run=_verify),
        )
    }
    return own | unique("job", plugins.parts("jobs", LongJob), lambda job: [job.type], own)
