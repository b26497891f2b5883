"""Long jobs: declaring one, asking for it, and seeing how far it is."""

import builtins
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pydantic import Field
from rq import Queue
from rq.job import Job, JobStatus

from scorelog.domain.errors import Crashed, NotFound, Unavailable
from scorelog.domain.messages import Value
from scorelog.services import limits
from scorelog.services.api.statuses import as_document
from scorelog.services.backend import Backend
from scorelog.services.commands.writer import Writer
from scorelog.services.jobs.queues import JOBS
from scorelog.services.projections.replay import Progress

KEPT_SECONDS = 24 * 3600
# RQ takes many minutes to notice a killed worker. A live one shows a heartbeat far more often.
SILENT_SECONDS = 30


class Work(NamedTuple):
    """What a long job is handed beside its request."""

    backend: Backend
    writer: Writer
    id: str
    """The job's id. As a command id, it makes a job that runs twice store its game once."""
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class LongJob:
    """A kind of job. `POST /jobs`, its schema and the workers' allow-list follow from this."""

    request: builtins.type[Value]
    """The body that asks for it, with `type` fixed to a literal."""
    run: Callable[[Any, Work], Any]
    """It runs in a worker, and returns the result as JSON values."""
    check: Callable[[Any, Backend], object] = lambda request, backend: None
    """It raises to refuse a request at once, and not after a wait in the queue."""

    def __post_init__(self) -> None:
        if "type" not in self.request.model_fields:
            raise TypeError(f'{self.request.__name__} needs a line like type: Literal["x"] = "x"')

    @property
    def type(self) -> str:
        return str(self.request.model_fields["type"].default)


class JobProgress(Value):
    done: int = 0
    total: int = Field(default=0, description="0 while it is not known.")


class JobReport(Value):
    id: str
    type: str
    status: Literal["queued", "started", "finished", "failed"]
    progress: JobProgress
    result: Any = None
    error: str | None = None
    problem: dict[str, Any] | None = Field(default=None, description="The error as a document.")


def require_room(queue: Queue) -> None:
    if queue.count >= limits.QUEUED_JOBS:
        raise Unavailable(
            f"{limits.QUEUED_JOBS} jobs are waiting already. Try again later.",
            code="too_many_jobs",
            limit=limits.QUEUED_JOBS,
        )


def start_job(queue: Queue, request: Value) -> JobReport:
    require_room(queue)
    options = request.model_dump(mode="json")
    type = options["type"]
    job = queue.enqueue(
        f"{JOBS}.run_{type}",
        options,
        job_id=f"job-{secrets.token_hex(12)}",
        result_ttl=KEPT_SECONDS,
        failure_ttl=KEPT_SECONDS,
        meta={"type": type},
    )
    return JobReport(id=job.id, type=type, status="queued", progress=JobProgress())


def report_progress(job: Job, done: int, total: int) -> None:
    if time.time() - job.meta.get("reported", 0) > 0.1 or 0 < done == total:
        job.meta.update(progress={"done": done, "total": total}, reported=time.time())
        job.save_meta()  # type: ignore[no-untyped-call]


def job_report(queue: Queue, job_id: str) -> JobReport:
    """Only of jobs that `start_job` made: those of outside callers are theirs alone."""
    job = queue.fetch_job(job_id) if re.fullmatch(r"job-[0-9a-f]{24}", job_id) else None
    if job is None or "type" not in job.meta:
        raise NotFound(
            f'There is no job "{job_id}". A job is kept for a day.', code="no_such_job", job=job_id
        )
    report = {"id": job.id, "type": job.meta["type"], "progress": job.meta.get("progress", {})}
    match job.get_status(refresh=False):
        case JobStatus.QUEUED:
            return JobReport(**report, status="queued")
        case JobStatus.FINISHED:
            return JobReport(**report, status="finished", result=job.return_value())
        case JobStatus.STARTED:
            heard = job.last_heartbeat
            if not heard or time.time() - heard.timestamp() < SILENT_SECONDS:
                return JobReport(**report, status="started")
            return _failed(report, as_document(Crashed("Its worker died. Start it again.")))
    if problem := job.meta.get("problem"):
        return _failed(report, problem)
    failure = job.latest_result()
    lines = (failure and failure.exc_string) or "The job was stopped."
    return _failed(report, as_document(Crashed(lines.strip().splitlines()[-1])))


def _failed(report: dict[str, Any], problem: dict[str, Any]) -> JobReport:
    return JobReport(**report, status="failed", error=problem["detail"], problem=problem)
