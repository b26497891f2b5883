"""An RQ worker that waits out an outage of Redis, where RQ's own would end with a traceback."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from redis import RedisError
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout, NoSuchJobError, StopRequested
from rq.job import Job
from rq.utils import as_text, now
from rq.worker import WorkerStatus

from scorelog.services.base.connection import cause_of, is_outage
from scorelog.services.queues import is_suspended

T = TypeVar("T")

HEARTBEAT_SECONDS = 4
RENEW_SECONDS = 35
"""Each beat is a write to disk, and an idle service may live on an SD card."""
RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


def _patient(step: Callable[..., Any]) -> Any:
    return lambda worker, *args, **options: worker.patiently(step, worker, *args, **options)


class PatientWorker(SimpleWorker):
    """A worker that tries each write of RQ's loop until Redis takes it, or it is stopped.

    So the worker keeps its name, and a job that was done is not reported as failed.
    """

    outage_level = logging.DEBUG
    """The level at which it logs that an outage has begun or ended."""
    _next_heartbeat = _renew_at = 0.0
    _waits_for_a_job = False

    set_state = _patient(SimpleWorker.set_state)
    check_for_suspension = _patient(SimpleWorker.check_for_suspension)
    run_maintenance_tasks = _patient(SimpleWorker.run_maintenance_tasks)
    prepare_execution = _patient(SimpleWorker.prepare_execution)
    prepare_job_execution = _patient(SimpleWorker.prepare_job_execution)
    handle_execution_ended = _patient(SimpleWorker.handle_execution_ended)
    handle_job_success = _patient(SimpleWorker.handle_job_success)

    def patiently(self, step: Callable[..., T], *args: Any, **options: Any) -> T:
        waits = False
        while True:
            try:
                result = step(*args, **options)
                break
            except RedisError as error:
                if not is_outage(error):
                    raise
                if not waits:
                    log.log(self.outage_level, "The workers wait for Redis: %s", cause_of(error))
                    waits = True
            if self._stop_requested:
                raise StopRequested
            time.sleep(RETRY_SECONDS)
            self.heartbeat()
        if waits:
            log.log(self.outage_level, "Redis is back, and the workers go on.")
        return result

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """Beat once the registration is half spent. RQ would beat thrice around each job."""
        if pipeline is not None:
            super().heartbeat(timeout, pipeline)
        elif time.monotonic() > self._next_heartbeat:
            with suppress(RedisError):
                # A job's own beat would bring back an expired registration only in part.
                is_whole = self.connection.hexists(self.key, "pid")
                ends_soon = self.connection.ttl(self.key) < RENEW_SECONDS
                if not is_whole or ends_soon or time.monotonic() > self._renew_at:
                    self._register(timeout)
                self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS

    def _register(self, timeout: int | None = None) -> None:
        """Beat, and put back whatever of the registration has expired meanwhile.

        It is no transaction, since a full Redis still lets the registration be extended.
        """
        with self.connection.pipeline(transaction=False) as pipeline:
            self.heartbeat(timeout, pipeline)
            for field, value in (self.serialize() | {"state": self.get_state()}).items():
                pipeline.hsetnx(self.key, field, value)
            worker_registration.register(self, pipeline)
            pipeline.execute()
        self._renew_at = time.monotonic() + RENEW_SECONDS

    def register_birth(self) -> None:
        self.birth_date = now()
        self.patiently(self._register)

    def register_death(self) -> None:
        with suppress(RedisError):
            super().register_death()  # type: ignore[no-untyped-call]

    @contextmanager
    def waiting_for_a_job(self) -> Iterator[None]:
        """Mark the one step that a signal to stop may interrupt.

        RQ would interrupt any step of an idle worker, even the reading of a job that it has taken.
        """
        self._waits_for_a_job = True
        try:
            if self._stop_requested:
                raise StopRequested
            yield
        finally:
            self._waits_for_a_job = False

    def _shutdown(self) -> None:
        self._stop_requested = True
        if self._waits_for_a_job:
            raise StopRequested

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """Wait for a job. RQ would log an error a second in an outage, and end at a full Redis."""
        self.set_state(WorkerStatus.IDLE)
        while True:
            self.heartbeat()
            if self.patiently(is_suspended, self.connection):
                self.check_for_suspension(burst=timeout is None)
            if self.should_run_maintenance_tasks:
                self.run_maintenance_tasks()
            try:
                queue = self.queues[0]
                with self.waiting_for_a_job():
                    taken = queue.lmove(self.connection, queue.key, timeout)
                if not taken:
                    return None
                job = self.job_class.fetch(as_text(taken[1]), self.connection, self.serializer)
                return job, queue
            except (DequeueTimeout, NoSuchJobError):
                continue
            except RedisError as error:
                if not is_outage(error):
                    raise
                time.sleep(RETRY_SECONDS)
                self.patiently(self._register)
