"""Jobs that failed: recording why, and showing it."""

import logging
import time
import traceback
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import Field
from redis import RedisError
from rq import Queue
from rq.job import Job
from rq.utils import str_to_date

from scorelog.domain.errors import Crashed, Refused, ScorelogError
from scorelog.domain.messages import Value
from scorelog.services import queues
from scorelog.services.base.connection import store_unavailable
from scorelog.services.base.problems import as_document

COUNTS = "scorelog:failures"
KEPT_SECONDS = 24 * 3600
"""A long job's report, and a failed job with no `failure_ttl`, for which RQ would take a year."""
SHOWN = 20
_ABANDONED = as_document(Crashed("No cause was recorded, as when a worker dies in the job."))

log = logging.getLogger(__name__)


class Cancelled(Refused):
    """Somebody asked a long job to stop. That is no failure to warn of."""

    code = "job_cancelled"


class Failure(Value):
    job: str
    queue: str
    call: str = Field(description="The function and its arguments, as RQ abridges them.")
    at: datetime | None
    code: str
    reason: str


def note_failure(job: Job, error: BaseException, pipeline: Any) -> str:
    """Put the problem into the job's meta, count it and log it. Returns the job's `exc_string`.

    A refusal is not a bug, so its caller gets the reason and no traceback.
    """
    if isinstance(error, RedisError):
        error = store_unavailable(error)
    problem = (
        error if isinstance(error, ScorelogError) else Crashed(f"{type(error).__name__}: {error}")
    )
    refused = problem is error
    job.meta["problem"] = as_document(problem)
    job.failure_ttl = KEPT_SECONDS if job.failure_ttl is None else job.failure_ttl
    pipeline.hset(job.key, "meta", job.serializer.dumps(job.meta))
    if not isinstance(error, Cancelled):
        pipeline.hincrby(COUNTS, f"{job.origin} {problem.code}")
    # Whoever starts a long job waits for it, and is told of a refusal.
    level = logging.INFO if refused and job.origin == queues.LONG else logging.WARNING
    line = "The job %.100r failed: %.500r It was %.400r"
    log.log(level, line, job.id, str(problem), job.description, exc_info=None if refused else error)
    text = str(error) if refused else "".join(traceback.format_exception(error))
    return text.encode(errors="backslashreplace").decode()


def count_failed(queue: Queue) -> int:
    return int(queue.connection.zcount(queue.failed_job_registry.key, time.time(), "+inf"))


def counts_by_code(redis: Any) -> dict[tuple[str, ...], int]:
    """Return how many jobs have ever failed, by queue and code."""
    counts = redis.hgetall(COUNTS).items()
    return {tuple(field.decode().split(" ", 1)): int(count) for field, count in counts}


def latest_failures(queue: Queue) -> list[Failure]:
    """Return a queue's latest failures, reading little of each job, which may be unreadable."""
    redis: Any = queue.connection
    ids = redis.zrevrangebyscore(queue.failed_job_registry.key, "+inf", time.time(), 0, SHOWN)
    with redis.pipeline(transaction=False) as pipeline:
        for id in ids:
            pipeline.hmget(Job.key_for(id.decode()), "ended_at", "meta", "status", "description")
        found = pipeline.execute(raise_on_error=False)
    failures = (_failure(queue, id, fields) for id, fields in zip(ids, found, strict=True))
    return list(filter(None, failures))


def _failure(queue: Queue, id: bytes, fields: Any) -> Failure | None:
    """Describe a failed job, or return None for one that has been enqueued again or is gone."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        ended_at, meta, status, call = fields
        problem = (queue.serializer.loads(meta or b"{}") or {}).get("problem") or _ABANDONED
        if status == b"failed":
            return Failure(
                job=id.decode(),
                queue=queue.name,
                call=(call or b"").decode(errors="replace").removeprefix(f"{queues.JOBS}.")[:400],
                at=str_to_date(ended_at) if ended_at else None,
                code=problem["code"],
                reason=problem["detail"][:500].encode(errors="backslashreplace").decode(),
            )
    return None
