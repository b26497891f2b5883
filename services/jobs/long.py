"""Long jobs: declaring one, asking for it, and seeing how far it is."""

import builtins
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from pydantic import Field
from rq import Queue
from rq.job import Job, JobStatus

from scorelog.domain.errors import Crashed, NotFound, Unavailable
from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.base import limits
from scorelog.services.base.pacing import Progress, wait_until
from scorelog.services.base.problems import as_document
from scorelog.services.commands.requests import checked_key, fingerprint_of, key_reused
from scorelog.services.commands.writer import Writer
from scorelog.services.queues import JOBS
from scorelog.services.queues.failures import KEPT_SECONDS, Cancelled

# RQ takes many minutes to notice a killed worker. A live one shows a heartbeat far more often.
SILENT_SECONDS = 30
CANCEL_PATIENCE_SECONDS = 2
_CANCELLED = "scorelog_cancelled"


class Work(NamedTuple):
    """What a long job is handed beside its request."""

    backend: Backend
    writer: Writer
    id: str
    """The job's id. As a command id, it makes a job that runs twice store its game once."""
    progress: Progress
    """Call it often: it is also where a job that was cancelled stops."""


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
        detail = "{n} jobs are waiting already. Try again later."
        raise limits.over(limits.QUEUED_JOBS, detail, code="too_many_jobs", kind=Unavailable)


def start_job(queue: Queue, request: Value, key: str | None = None) -> JobReport:
    """Enqueue a long job. With a key that was used before, report on that job instead."""
    options = request.model_dump(mode="json")
    type, fingerprint = options["type"], fingerprint_of(options)
    # A job's id is the command id of what it stores, so a key counts even once the job has expired.
    id = f"job-{sha256(checked_key(key).encode()).hexdigest()[:24]}"

    def enqueue_unless_there(transaction: Any) -> bool:
        if earlier := queue.fetch_job(id) if transaction.exists(Job.key_for(id)) else None:
            if earlier.meta.get("fingerprint") != fingerprint:
                raise key_reused(key or "")
            return False
        require_room(queue)
        transaction.multi()
        queue.enqueue(
            f"{JOBS}.run_{type}",
            options,
            job_id=id,
            result_ttl=KEPT_SECONDS,
            failure_ttl=KEPT_SECONDS,
            meta={"type": type, "fingerprint": fingerprint},
            pipeline=transaction,
        )
        return True

    redis: Any = queue.connection
    if redis.transaction(enqueue_unless_there, Job.key_for(id), value_from_callable=True):
        return JobReport(id=id, type=type, status="queued", progress=JobProgress())
    return job_report(queue, id)


def cancel_job(queue: Queue, job_id: str) -> JobReport:
    """Take a job that waits off the queue, or stop one that runs at its next progress report."""
    if job_report(queue, job_id).status in ("queued", "started"):
        redis: Any = queue.connection
        key = Job.key_for(job_id)
        redis.hset(key, _CANCELLED, 1)
        if redis.lrem(queue.key, 1, job_id):
            redis.pipeline().hset(key, "status", "canceled").expire(key, KEPT_SECONDS).execute()
    wait_until(lambda: job_report(queue, job_id).status != "started", CANCEL_PATIENCE_SECONDS)
    return job_report(queue, job_id)


def report_progress(job: Job, done: int, total: int) -> None:
    """Record a job's progress, and stop it if it is cancelled and has work left."""
    ended = 0 < done == total
    if ended or time.time() - job.meta.get("reported", 0) > 0.1:
        job.meta.update(progress={"done": done, "total": total}, reported=time.time())
        job.save_meta()  # type: ignore[no-untyped-call]
        if not ended and job.connection.hexists(job.key, _CANCELLED):
            raise Cancelled("The job was cancelled.")


def unfinished_jobs(queue: Queue) -> list[JobReport]:
    """Return the jobs that run, and then those that wait."""
    reports = []
    for id in (*queue.started_job_registry.get_job_ids(cleanup=False), *queue.get_job_ids()):
        with suppress(NotFound):
            reports.append(job_report(queue, id))
    return [report for report in reports if report.status in ("queued", "started")]


def job_report(queue: Queue, job_id: str) -> JobReport:
    """Report on a job that `start_job` made. Those of outside callers are theirs alone."""
    job = queue.fetch_job(job_id) if re.fullmatch(r"job-[0-9a-f]{24}", job_id) else None
    if job is None or "type" not in job.meta:
        kept = "A job is kept for a day, or with no Redis server until the service stops."
        raise NotFound(f'There is no job "{job_id}". {kept}', code="no_such_job", job=job_id)
    report = {"id": job.id, "type": job.meta["type"], "progress": job.meta.get("progress", {})}
    match job.get_status(refresh=False):
        case JobStatus.QUEUED:
            return JobReport(**report, status="queued")
        case JobStatus.CANCELED:
            return _failed(report, as_document(Cancelled("The job was cancelled.")))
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
