"""RQ's books for the commands queue, kept a step a transaction.

RQ's own worker takes a job off the queue first, and writes in several steps that a worker which
was only stalled would go on with. Here a job leaves the queue together with its result, and only
while its worker holds the lease. Callers see the same statuses, results and registries.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from redis import ResponseError, WatchError
from rq import Queue, Repeat
from rq.exceptions import NoSuchJobError
from rq.job import JobStatus
from rq.rate_limit import release_slot
from rq.registry import DeferredJobRegistry
from rq.utils import current_timestamp, now, utcformat
from rq.worker import BaseWorker, WorkerStatus

from scorelog.services.jobs.failures import note_failure
from scorelog.workers.guard import OwnJob
from scorelog.workers.lease import Lease

RERUNS = "scorelog_reruns"


class Books:
    def __init__(self, worker: BaseWorker, lease: Lease) -> None:
        self._worker = worker
        self._redis: Any = worker.connection
        self._queue: Queue = worker.queues[0]
        self._scheduled = self._queue.scheduled_job_registry.key
        self._lease = lease

    def look(self) -> tuple[bytes | None, bool]:
        """Return the id of the first job, and whether any scheduled job is due."""
        pipeline = self._redis.pipeline(transaction=False).lindex(self._queue.key, 0)
        first, due = pipeline.zcount(self._scheduled, "-inf", current_timestamp()).execute()
        return first, bool(due)

    def await_a_job(self, seconds: float) -> bool:
        """Moving the first job onto itself blocks until there is one, and takes nothing."""
        return (
            self._redis.blmove(self._queue.key, self._queue.key, seconds, "LEFT", "LEFT")
            is not None
        )

    def enqueue_due(self) -> None:
        """RQ schedules by the second. Within one, jobs keep the order in which they were made."""
        with suppress(WatchError), self._lease.transaction() as transaction:
            due = transaction.zrangebyscore(
                self._scheduled, "-inf", current_timestamp(), withscores=True
            )
            jobs = [(second, job) for id, second in due if (job := self.fetch(id))]
            transaction.multi()
            for id, _ in due:
                transaction.zrem(self._scheduled, id)
            for _, job in sorted(jobs, key=lambda pair: (pair[0], pair[1].created_at)):
                _enqueue(transaction, job, self._queue)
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

    def start(self, job: OwnJob) -> int:
        """Return how often this job was started before, and did not end."""
        again = job.get_status(refresh=False) == JobStatus.STARTED
        with self._lease.transaction() as transaction:
            transaction.multi()
            transaction.hincrby(job.key, RERUNS, int(again)).persist(job.key)
            if job.meta.pop("problem", None):  # It is that of an earlier attempt.
                transaction.hset(job.key, "meta", job.serializer.dumps(job.meta))
            job.origin = self._queue.name
            job.prepare_for_execution(self._worker.name, transaction)
            self._worker.set_state(WorkerStatus.BUSY, transaction)
            return int(transaction.execute()[0])

    def drop(self, id: bytes) -> None:
        with self._lease.transaction() as transaction:
            transaction.multi()
            transaction.lrem(self._queue.key, 1, id).execute()

    def succeed(self, job: OwnJob) -> None:
        """The job holds its result."""
        kept_for = job.get_result_ttl(self._worker.default_result_ttl)

        def record(transaction: Any) -> None:
            self._worker.increment_successful_job_count(transaction)
            if kept_for:
                job._handle_success(kept_for, transaction, self._worker.name)
            if job.repeats_left:
                Repeat.schedule(job, self._queue, transaction)
            elif kept_for:
                job.cleanup(kept_for, transaction)
            else:
                transaction.delete(job.key, job.dependents_key, job.dependencies_key)

        self._end(job, JobStatus.FINISHED, record)

    def fail(self, job: OwnJob, error: BaseException, *, for_good: bool = False) -> None:
        """Record a failure, or give the job another turn if its `Retry` allows."""

        def record(transaction: Any) -> None:
            self._worker.increment_failed_job_count(transaction)
            job.set_status(JobStatus.FAILED, transaction)
            job._handle_failure(
                note_failure(job, error, transaction), transaction, self._worker.name
            )

        def retry(transaction: Any) -> None:
            transaction.hset(job.key, "retries_left", (job.retries_left or 0) - 1)
            if seconds := job.get_retry_interval():
                job.set_status(JobStatus.SCHEDULED, transaction)
                due = now() + timedelta(seconds=seconds)
                self._queue.scheduled_job_registry.schedule(job, due, transaction)
            else:
                job.enqueue_at_front = job.enqueue_at_front_on_retry
                _enqueue(transaction, job, self._queue)

        if job.should_retry and not for_good:
            self._end(job, JobStatus.QUEUED, retry)
        else:
            self._end(job, JobStatus.FAILED, record)

    def _end(self, job: OwnJob, status: JobStatus, record: Callable[[Any], None]) -> None:
        """Take a job off the queue, record how it ended, and enqueue what waited for it."""
        job.ended_at, job._status = now(), status
        while True:
            with suppress(WatchError), self._lease.transaction() as transaction:
                freed = [] if status == JobStatus.QUEUED else self._freed_by(job, transaction)
                transaction.multi()
                transaction.lrem(self._queue.key, 1, job.id).hdel(job.key, RERUNS)
                for dependent in freed:
                    transaction.srem(job.dependents_key, dependent.id)
                    DeferredJobRegistry(dependent.origin, self._redis).remove(
                        dependent, transaction
                    )
                    _enqueue(transaction, dependent, Queue(dependent.origin, self._redis))
                record(transaction)
                self._worker.set_state(WorkerStatus.IDLE, transaction)
                transaction.execute()
                break
        if job.get_status(refresh=False) != JobStatus.QUEUED:
            release_slot(job)

    def _freed_by(self, job: OwnJob, transaction: Any) -> list[OwnJob]:
        transaction.watch(job.dependents_key)
        dependents = filter(None, map(self.fetch, transaction.smembers(job.dependents_key)))
        freed = (
            dependent
            for dependent in dependents
            if dependent.get_status(refresh=False) == JobStatus.DEFERRED
            and dependent.dependencies_are_met(job, refresh_job_status=False)
        )
        return sorted(freed, key=lambda dependent: dependent.created_at)


def _enqueue(transaction: Any, job: OwnJob, queue: Queue) -> None:
    """Unlike RQ's own, it rewrites nothing else of the job, which may be another program's."""
    job.set_status(JobStatus.QUEUED, transaction)
    transaction.hset(job.key, "enqueued_at", utcformat(now()))
    queue.push_job_id(job.id, transaction, at_front=bool(job.enqueue_at_front))
