"""Long jobs: asking for one, and seeing how far it is."""

import re
import secrets
import time
from typing import Annotated, Any, Literal, get_args

from pydantic import Field
from rq import Queue
from rq.job import Job, JobStatus

from scorelog.domain.errors import Crashed, NotFound, Unavailable
from scorelog.domain.messages import Value
from scorelog.domain.players import Name
from scorelog.domain.poker.rules import Rules
from scorelog.domain.tennis.commands import FormatCode
from scorelog.domain.tennis.sides import Side
from scorelog.domain.yahtzee.card import Joker
from scorelog.services import limits
from scorelog.services.queues import JOBS
from scorelog.services.requests import ID_PATTERN
from scorelog.services.statuses import as_document

KEPT_SECONDS = 24 * 3600
# RQ takes many minutes to notice a killed worker. A live one shows a heartbeat far more often.
SILENT_SECONDS = 30


class Simulate(Value):
    type: Literal["simulate"] = "simulate"
    players: tuple[Name, Name] = Field(description="Two skills or registered players' ids.")
    format: FormatCode = "GAME"
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    count: Annotated[int, Field(ge=1, le=limits.SIMULATIONS)] | None = Field(
        default=None, description="Play this many, report the shares, and store no game."
    )


class Rebuild(Value):
    type: Literal["replay"] = "replay"
    game: Annotated[str, Field(pattern=f"^{ID_PATTERN}$")] | None = None


UploadId = Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")]


class Import(Value):
    type: Literal["import"] = "import"
    upload: UploadId = Field(description="From `POST /uploads`.")
    matches: UploadId | None = Field(default=None, description="Who plays in each match.")
    format: FormatCode | None = Field(default=None, description="Otherwise it is worked out.")
    players: tuple[str, str] | None = Field(default=None, description='A pair is "Ann / Amy".')
    first_server: Side | None = None
    rules: Rules | None = Field(default=None, description="For a file of deals.")


class Solve(Value):
    """Work out the Yahtzee strategy, unless it is kept already."""

    type: Literal["solve"] = "solve"
    joker: Joker = "forced"


class Verify(Value):
    type: Literal["verify"] = "verify"


JobRequest = Simulate | Rebuild | Import | Solve | Verify
JOB_TYPES = {model.model_fields["type"].default: model for model in get_args(JobRequest)}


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


def start_job(queue: Queue, request: JobRequest) -> JobReport:
    require_room(queue)
    job = queue.enqueue(
        f"{JOBS}.run_{request.type}",
        request.model_dump(mode="json"),
        job_id=f"job-{secrets.token_hex(12)}",
        result_ttl=KEPT_SECONDS,
        failure_ttl=KEPT_SECONDS,
        meta={"type": request.type},
    )
    return JobReport(id=job.id, type=request.type, status="queued", progress=JobProgress())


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
