"""RQ's records of the commands queue's jobs, with each step in one transaction.

RQ's own worker takes a job off the queue first, and writes in several steps that a worker which
was only stalled would go on with. Here a job leaves the queue together with its result, and only
while its worker holds the lease. Callers see the same statuses, results and registries.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from datetime import timedelta
from typing import Any

from redis import ResponseError, WatchError
from rq import Queue, Repeat
from rq.exceptions import NoSuchJobError
from rq.job import JobStatus
from rq.rate_limit import RateLimitRegistry
from rq.registry import DeferredJobRegistry
from rq.utils import current_timestamp, now, utcformat
from rq.worker import BaseWorker, WorkerStatus

from scorelog.services.queues.failures import note_failure
from scorelog.workers.guard import OwnJob
from scorelog.workers.lease import Lease

RERUNS = "scorelog_reruns"


class JobRecords:
    """Starts and ends the jobs of the commands queue, leaving the records that RQ would."""

    def __init__(self, worker: BaseWorker, lease: Lease) -> None:
        self._worker = worker
        self._redis: Any = worker.connection
        self._queue: Queue = worker.queues[0]
        self._scheduled = self._queue.scheduled_job_registry.key
        self._lease = lease
        self._begun = ""

    def look(self, most: int = 1) -> tuple[list[bytes], bool]:
        """Return the ids of the first jobs, and whether any scheduled job is due."""
        pipeline = self._redis.pipeline(transaction=False).lrange(self._queue.key, 0, most - 1)
        first, due = pipeline.zcount(self._scheduled, "-inf", current_timestamp()).execute()
        return first, bool(due)

    def await_a_job(self, seconds: float) -> bool:
        """Wait for a job and take none, by moving the first onto itself."""
        return (
            self._redis.blmove(self._queue.key, self._queue.key, seconds, "LEFT", "LEFT")
            is not None
        )

    def enqueue_due(self) -> None:
        """Enqueue the jobs that are due. Those of one second go in the order of their making."""
        with suppress(WatchError), self._lease.transaction() as transaction:
            due = transaction.zrangebyscore(
                self._scheduled, "-inf", current_timestamp(), withscores=True
            )
            jobs = [(second, job) for id, second in due if (job := self.fetch(id))]
            transaction.multi()
            for id, _ in due:
                transaction.zrem(self._scheduled, id)
            for _, job in sorted(jobs, key=lambda pair: (pair[0], pair[1].created_at)):
                _admit(transaction, job, self._queue)
            transaction.execute()

    def fetch(self, id: bytes) -> OwnJob | None:
        """Return None for a job that has expired, was deleted, or never was one."""
        with suppress(NoSuchJobError, UnicodeError):
            job = OwnJob(id.decode(), self._redis, self._queue.serializer)
            try:
                job.refresh()  # type: ignore[no-untyped-call]
                return job
            except ResponseError:
                if self._redis.type(job.key) == b"hash":
                    raise
        return None

    def fetch_plain(self, ids: Sequence[bytes]) -> list[OwnJob]:
        """Return the first of these jobs, for as long as they can end in one transaction.

        That takes a command that has not been begun before, and whose end sets nothing else off.
        """
        jobs = [
            OwnJob(id.decode(errors="replace"), self._redis, self._queue.serializer) for id in ids
        ]
        with self._redis.pipeline(transaction=False) as pipeline:
            for job in jobs:
                pipeline.hgetall(job.key).exists(job.dependents_key)
            replies = iter(pipeline.execute(raise_on_error=False))
        plain: dict[str, OwnJob] = {}
        for job, fields, is_awaited in zip(jobs, replies, replies, strict=True):
            if (
                is_awaited
                or job.id in plain
                or not (isinstance(fields, dict) and job.is_plain(fields))
            ):
                break
            plain[job.id] = job
        return list(plain.values())

    def start(self, job: OwnJob, *others: OwnJob) -> int:
        """Return how many workers have begun the first job before, and not ended it.

        A worker that comes back to a job has only lost Redis, and does not count twice.
        """
        again = job.get_status(refresh=False) == JobStatus.STARTED and job.id != self._begun
        with self._lease.transaction() as transaction:
            if others:
                self._require_first(transaction, [job, *others])
            transaction.multi()
            transaction.hincrby(job.key, RERUNS, int(again))
            for each in (job, *others):
                if each is job or each.ttl:
                    transaction.persist(each.key)
                if each.meta.pop("problem", None):  # It is that of an earlier attempt.
                    transaction.hset(each.key, "meta", each.serializer.dumps(each.meta))
                each.origin = self._queue.name
                each.prepare_for_execution(self._worker.name, transaction)
            self._worker.set_state(WorkerStatus.BUSY, transaction)
            self._begun = job.id
            return int(transaction.execute()[0])

    def _require_first(self, transaction: Any, jobs: Sequence[OwnJob]) -> None:
        """Raise if the first jobs have changed since they were fetched, as by a cancellation."""
        transaction.watch(*(job.key for job in jobs))
        if transaction.lrange(self._queue.key, 0, len(jobs) - 1) != [j.id.encode() for j in jobs]:
            raise WatchError("The first jobs have changed.")

    def put_off(self, jobs: Sequence[OwnJob]) -> None:
        """Put back jobs that were started to no effect. One that was cancelled since stays so."""
        with suppress(WatchError), self._lease.transaction() as transaction:
            transaction.watch(*(job.key for job in jobs))
            waiting = set(transaction.lrange(self._queue.key, 0, 2 * len(jobs)))
            transaction.multi()
            for job in jobs:
                if job.id.encode() in waiting:
                    job.set_status(JobStatus.QUEUED, transaction)
                    transaction.hdel(job.key, "started_at", "worker_name")
            transaction.execute()

    def drop(self, id: bytes) -> None:
        with self._lease.transaction() as transaction:
            transaction.multi()
            transaction.lrem(self._queue.key, 1, id).execute()

    def succeed(self, *jobs: OwnJob) -> None:
        """End jobs as finished, each with the result that it holds."""

        def record(transaction: Any, job: OwnJob) -> None:
            kept_for = job.get_result_ttl(self._worker.default_result_ttl)
            self._worker.increment_successful_job_count(transaction)
            if kept_for:
                job._handle_success(kept_for, transaction, self._worker.name)
            if job.repeats_left:
                # It counts down on the job, and this transaction may be made a second time.
                Repeat.schedule(repetition := copy(job), self._queue, transaction)
                job._status = repetition._status
            elif kept_for:
                job.cleanup(kept_for, transaction)
            else:
                transaction.delete(job.key, job.dependents_key, job.dependencies_key)

        self._end(jobs, JobStatus.FINISHED, record)

    def fail(self, job: OwnJob, error: BaseException, *, for_good: bool = False) -> None:
        """Record a failure, or give the job another turn if its `Retry` allows."""

        def record(transaction: Any, job: OwnJob) -> None:
            self._worker.increment_failed_job_count(transaction)
            job.set_status(JobStatus.FAILED, transaction)
            job._handle_failure(
                note_failure(job, error, transaction), transaction, self._worker.name
            )

        def retry(transaction: Any, job: OwnJob) -> None:
            transaction.hset(job.key, "retries_left", (job.retries_left or 0) - 1)
            if seconds := job.get_retry_interval():
                job.set_status(JobStatus.SCHEDULED, transaction)
                due = now() + timedelta(seconds=seconds)
                self._queue.scheduled_job_registry.schedule(job, due, transaction)
            else:
                job.enqueue_at_front = job.enqueue_at_front_on_retry
                _enqueue(transaction, job, self._queue)

        if job.should_retry and not for_good:
            self._end([job], JobStatus.QUEUED, retry)
        else:
            self._end([job], JobStatus.FAILED, record)

    def _end(
        self, jobs: Sequence[OwnJob], status: JobStatus, record: Callable[[Any, OwnJob], None]
    ) -> None:
        """Take jobs off the queue, record how they ended, and enqueue what waited for them."""
        for job in jobs:
            job.ended_at, job._status = now(), status
        awaited = [job.dependents_key for job in jobs]
        while True:
            with suppress(WatchError), self._lease.transaction() as transaction:
                transaction.watch(*awaited)
                frees = status != JobStatus.QUEUED and transaction.exists(*awaited)
                if frees and len(jobs) > 1:
                    break
                freed = self._freed_by(jobs[0], transaction) if frees else []
                transaction.multi()
                transaction.hdel(jobs[0].key, RERUNS)
                for dependent in freed:
                    transaction.srem(jobs[0].dependents_key, dependent.id)
                    DeferredJobRegistry(dependent.origin, self._redis).remove(
                        dependent, transaction
                    )
                    _admit(transaction, dependent, Queue(dependent.origin, self._redis))
                for job in jobs:
                    transaction.lrem(self._queue.key, 1, job.id)
                    record(transaction, job)
                    _release_slot(transaction, job)
                self._worker.set_state(WorkerStatus.IDLE, transaction)
                transaction.execute()
                return
        # One of several has gained a dependent since it was fetched, which may await another too.
        for job in jobs:
            self._end([job], status, record)

    def _freed_by(self, job: OwnJob, transaction: Any) -> list[OwnJob]:
        dependents = filter(None, map(self.fetch, transaction.smembers(job.dependents_key)))
        freed = (
            dependent
            for dependent in dependents
            if dependent.get_status(refresh=False) == JobStatus.DEFERRED
            and dependent.dependencies_are_met(job, refresh_job_status=False)
        )
        return sorted(freed, key=lambda dependent: dependent.created_at)


def _enqueue(transaction: Any, job: OwnJob, queue: Queue) -> None:
    """Enqueue a job. Unlike RQ it rewrites nothing else of it, as it may be another program's."""
    job.set_status(JobStatus.QUEUED, transaction)
    transaction.hset(job.key, "enqueued_at", utcformat(now()))
    queue.push_job_id(job.id, transaction, at_front=bool(job.enqueue_at_front))


def _admit(transaction: Any, job: OwnJob, queue: Queue) -> None:
    """Enqueue a job that is due or free, or have it wait for a slot if it has a rate limit."""
    if not (job.has_rate_limit and job.rate_limit_concurrency):
        _enqueue(transaction, job, queue)
        return
    limiter = RateLimitRegistry.from_job(job)
    limiter.register(job.rate_limit_concurrency, transaction)
    job.set_status(JobStatus.RATE_LIMITED, transaction)
    limiter.add_to_rate_limited(job.id, transaction)
    limiter.acquire_and_enqueue(job.rate_limit_concurrency, pipeline=transaction)


def _release_slot(transaction: Any, job: OwnJob) -> None:
    """Free a job's slot of a rate limit, unless the job goes straight back into the queue."""
    if job.has_rate_limit and job.get_status(refresh=False) != JobStatus.QUEUED:
        limiter = RateLimitRegistry.from_job(job)
        transaction.zrem(limiter.allowed_key, job.id)
        limiter.acquire_and_enqueue(limiter.concurrency, pipeline=transaction)
