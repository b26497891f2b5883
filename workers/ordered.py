"""The commands queue, whose jobs take effect in the order in which they were enqueued.

Whichever worker has the lease runs the first job, and the others stand by. A job stays first until
its result is stored, so the next holder runs again what the last one did not finish. That is safe,
since a command id counts once.

Waiting commands are rehearsed as a batch, which shares one append and RQ's records. It ends
before the first that fails or is not stored. That one runs again alone, and its failure is recorded
before the next job runs, since a refused command might be accepted if it ran after later ones.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError, ResponseError, WatchError
from rq.timeouts import JobTimeoutException

from scorelog.domain.errors import Crashed
from scorelog.services.base.connection import is_outage
from scorelog.services.commands.rehearsal import Rehearsal
from scorelog.services.store.event_store import Deposed
from scorelog.workers.bookkeeping import JobRecords
from scorelog.workers.context import Workbench, writing_to
from scorelog.workers.guard import OwnJob
from scorelog.workers.jobs import is_stored
from scorelog.workers.lease import Lease
from scorelog.workers.patient import PatientWorker

IDLE_SECONDS = 0.5
"""With no job for this long, a holder lets go, so that an idle queue writes nothing."""
STAND_BY_SECONDS = 0.1
MOST_RERUNS = 5
"""A job that took this many workers with it is failed, so that those behind it can run."""
LARGEST_BATCH = 64
BATCH_SECONDS = 0.25
"""A result waits about this long at most for those of the jobs behind it."""

log = logging.getLogger(__name__)


class OrderedQueue:
    def __init__(self, worker: PatientWorker, workbench: Workbench) -> None:
        self._worker = worker
        self._backend, self._writer = workbench
        self._lease = Lease(worker.connection)
        self._records = JobRecords(worker, self._lease)
        self._suspect = b""
        self._batch = 1
        """It doubles while batches get through, so that a run of failures wastes little."""

    @contextmanager
    def served(self) -> Iterator[None]:
        try:
            with self._lease.kept_alive():
                yield
        finally:
            with suppress(RedisError):
                self._lease.release()

    def take_a_turn(self, wait: bool) -> bool:
        """Run the first jobs, or wait a moment. Returns False if there was nothing to do."""
        try:
            first, any_due = self._records.look(self._batch)
            if not first and not any_due:
                if wait:
                    self._await_a_job()
                return False
            if not self._lease.token:
                # The queue may have moved on meanwhile, so the next turn looks again.
                self._ask_for_the_lease()
            elif any_due:
                self._records.enqueue_due()
            else:
                self._run(first)
        except Deposed:
            self._lease.token = ""
        except RedisError as error:
            log.debug("The commands queue waits for Redis: %s", error)
            time.sleep(2 * STAND_BY_SECONDS)
        return True

    def _await_a_job(self) -> None:
        with self._worker.waiting_for_a_job():
            has_come = self._records.await_a_job(IDLE_SECONDS)
        if not has_come:
            self._lease.release()

    def _ask_for_the_lease(self) -> None:
        """Try to take the queue. A worker that lacks a plug-in lets the others ask first."""
        if self._backend.roster.kinds_left_to_others():
            time.sleep(3 * STAND_BY_SECONDS)
        if not self._lease.take():
            time.sleep(STAND_BY_SECONDS)

    def _run(self, ids: list[bytes]) -> None:
        self._writer.lease = self._lease.token
        size, self._batch = self._batch, 1
        try:
            jobs = self._records.fetch_plain(ids) if len(ids) > 1 else []
            if self._attempt_all(jobs) if len(jobs) > 1 else self._attempt(ids[0]):
                self._batch = (
                    min(2 * size, LARGEST_BATCH) if len(jobs) == len(ids) else max(len(jobs), 2)
                )
        except Exception as error:
            if is_outage(error) or isinstance(error, WatchError):
                raise
            # If Redis takes writes, the fault is the job's, and it must not stay first for ever.
            self._backend.store.require_writable()
            if len(ids) == 1:
                self._give_up(ids[0], error)

    def _attempt(self, id: bytes) -> bool:
        """Return whether the job succeeded."""
        if (job := self._records.fetch(id)) is None:
            self._records.drop(id)
        elif (reruns := self._records.start(job)) >= MOST_RERUNS and self._is_hopeless(job, reruns):
            error = Crashed(
                f"The job was begun {reruns} times, and no worker got through it."
                + " Its command is stored." * is_stored(self._backend, job)
            )
            self._records.fail(job, error, for_good=True)
        elif failure := self._perform(job):
            self._records.fail(job, failure)
        else:
            self._records.succeed(job)
            return True
        return False

    def _is_hopeless(self, job: OwnJob, reruns: int) -> bool:
        """Whether to give up. A stored command lacks only its result, and gets twice the tries."""
        return reruns >= 2 * MOST_RERUNS or not is_stored(self._backend, job)

    def _attempt_all(self, jobs: list[OwnJob]) -> bool:
        """Return whether all of them succeeded in time."""
        self._records.start(*jobs)
        rehearsal, deadline, done = Rehearsal(self._writer), time.monotonic() + BATCH_SECONDS, 0
        with writing_to(rehearsal):
            while done < len(jobs) and not self._perform(jobs[done]):
                done += 1
                if time.monotonic() > deadline:
                    break
        if stored := rehearsal.store(done):
            self._records.succeed(*jobs[:stored])
        if rest := jobs[stored:]:
            self._records.put_off(rest)
        return not rest

    def _perform(self, job: OwnJob) -> Exception | None:
        """Run a job and return its error. Trouble with Redis is raised, so that it runs again."""
        seconds = job.timeout or self._worker.queue_class.DEFAULT_TIMEOUT
        try:
            with self._worker.death_penalty_class(seconds, JobTimeoutException, job_id=job.id):
                job.perform()
        except RedisError:
            raise
        except Exception as error:
            return error
        return None

    def _give_up(self, id: bytes, error: Exception) -> None:
        """Fail a job on which even the bookkeeping fails, trusting none of its fields."""
        if self._records.look()[0] != [id]:
            return
        if isinstance(error, RedisError) and self._suspect != id:
            self._suspect = id  # Redis may only just have recovered, so it has one more try.
            return
        blank = OwnJob(id.decode(), self._worker.connection, self._worker.serializer)
        blank.restore({b"data": b"", b"origin": self._worker.queues[0].name.encode()})
        try:
            self._records.fail(blank, error)
        except ResponseError as refusal:
            if is_outage(refusal):
                raise
            if self._records.look()[0] == [id]:
                self._records.drop(id)
