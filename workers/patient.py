"""An RQ worker that waits out an outage of Redis, where RQ's own would end with a traceback."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from redis import RedisError
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout, StopRequested
from rq.executions import Execution
from rq.job import Job
from rq.utils import now
from rq.worker import WorkerStatus

from scorelog.services.store.connection import is_outage

T = TypeVar("T")

HEARTBEAT_SECONDS = 4
RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


class PatientWorker(SimpleWorker):
    """Each step of RQ's loop that writes is tried until Redis takes it, or the worker is stopped.

    So the worker keeps its name, and a job that was done is not reported as failed.
    """

    outage_level = logging.DEBUG
    """The level at which it logs that an outage has begun or ended."""
    _next_heartbeat = 0.0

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
                    cause = str(error).rpartition("caused error: ")[2]
                    log.log(self.outage_level, "The workers wait for Redis: %s", cause)
                    waits = True
            if self._stop_requested:
                raise StopRequested
            time.sleep(RETRY_SECONDS)
            with suppress(RedisError):
                self.heartbeat()
        if waits:
            log.log(self.outage_level, "Redis is back, and the workers go on.")
        return result

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """RQ beats thrice around each job, with three syncs a beat. Fewer do as well."""
        if pipeline is not None:
            super().heartbeat(timeout, pipeline)
        elif time.monotonic() > self._next_heartbeat:
            try:
                self._register(timeout)
            except RedisError as error:
                if not is_outage(error):
                    raise

    def _register(self, timeout: int | None = None) -> None:
        """Beat, and put back whatever of the registration has expired meanwhile.

        It is no transaction, since a full Redis still lets the registration be extended.
        """
        with self.connection.pipeline(transaction=False) as pipeline:
            self.heartbeat(timeout, pipeline)
            for field, value in self.serialize().items():
                pipeline.hsetnx(self.key, field, value)
            worker_registration.register(self, pipeline)
            pipeline.execute()
        self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS

    def register_birth(self) -> None:
        self.birth_date = now()
        self.patiently(self._register)

    def register_death(self) -> None:
        with suppress(RedisError):
            super().register_death()  # type: ignore[no-untyped-call]

    def set_shutdown_requested_date(self) -> None:
        with suppress(RedisError):
            super().set_shutdown_requested_date()  # type: ignore[no-untyped-call]

    def set_state(self, state: str, pipeline: Any = None) -> None:
        self.patiently(super().set_state, state, pipeline)

    def check_for_suspension(self, burst: bool) -> None:
        self.patiently(super().check_for_suspension, burst)

    def run_maintenance_tasks(self) -> None:
        self.patiently(super().run_maintenance_tasks)

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """RQ's own logs an error every second while Redis is away, and ends when it is full."""
        self.set_state(WorkerStatus.IDLE)
        while True:
            self.heartbeat()
            if self.should_run_maintenance_tasks:
                self.run_maintenance_tasks()
            try:
                return self.queue_class.dequeue_any(
                    self.queues, timeout, self.connection, self.job_class, self.serializer
                )
            except DequeueTimeout:
                continue
            except RedisError as error:
                if not is_outage(error):
                    raise
                time.sleep(RETRY_SECONDS)
                self.patiently(self._register)

    def prepare_execution(self, job: Job) -> Execution:
        return self.patiently(super().prepare_execution, job)

    def prepare_job_execution(self, job: Job, remove_from_intermediate_queue: bool = False) -> None:
        self.patiently(super().prepare_job_execution, job, remove_from_intermediate_queue)

    def handle_execution_ended(self, job: Job, queue: Queue, heartbeat_ttl: int) -> None:
        self.patiently(super().handle_execution_ended, job, queue, heartbeat_ttl)

    def handle_job_success(self, *args: Any, **options: Any) -> None:
        self.patiently(super().handle_job_success, *args, **options)
