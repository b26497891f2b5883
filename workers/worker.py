"""An RQ worker on one queue. It forks for no job, so its tables and folded games stay warm."""

import logging
import math
import socket
import sys
import threading
import time
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any

from psutil import pid_exists
from redis import RedisError
from rq import Queue, Worker
from rq.job import Job
from rq.timeouts import TimerDeathPenalty
from rq.worker import WorkerStatus

from scorelog.domain.errors import Crashed
from scorelog.services import queues
from scorelog.services.backend import Backend
from scorelog.services.base.background import beating, carrying_on
from scorelog.services.base.connection import is_outage
from scorelog.services.queues.failures import Cancelled, note_failure
from scorelog.workers.context import WORKBENCH, Workbench
from scorelog.workers.guard import OwnJob
from scorelog.workers.ordered import OrderedQueue
from scorelog.workers.patient import HEARTBEAT_SECONDS, PatientWorker
from scorelog.workers.sweeper import start_sweeper

# How soon a silent Redis is noticed, and roughly how soon a dead worker stops being counted.
WORKER_TTL_SECONDS = 20
# A long job's grace, which ends before the supervisor's does.
STOP_SECONDS = 2
BUSY_TTL_SECONDS = WORKER_TTL_SECONDS + 60


class ScorelogWorker(PatientWorker):
    _next_upkeep = 0.0
    _stop_by = math.inf
    _job: Any = None

    def subscribe(self) -> None:
        """Leave out RQ's channel for remote control, which would hold up every stop by a second."""

    def procline(self, message: str) -> None:
        """Keep the process's title, which names its queue."""

    def get_heartbeat_ttl(self, job: Job, working_time: float = 0) -> int:
        return BUSY_TTL_SECONDS

    def increment_total_working_time(self, job_execution_time: timedelta, pipeline: Any) -> None:
        """Add the time without HINCRBYFLOAT, which Redis 8 logs so that Redis 7 cannot read it."""
        self.total_working_time += job_execution_time.total_seconds()
        pipeline.hset(self.key, "total_working_time", self.total_working_time)

    def execute_job(self, job: Job, queue: Queue) -> None:
        """Run a job, and keep a long one's heartbeat, as RQ would from a parent process."""
        self._job = job
        self._job.stop_by = self._stop_by
        beats = beating(lambda: self.execution and self.maintain_heartbeats(job, self.execution))
        with beats if queue.name == queues.LONG else nullcontext():
            super().execute_job(job, queue)

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, Queue] | None:
        """Wait for a job, or serve the commands queue, which never hands RQ's own loop one."""
        if self.queues[0].name != queues.COMMANDS:
            return super().dequeue_job_and_maintain_ttl(timeout, max_idle_time)
        ordered = OrderedQueue(self, WORKBENCH.get())
        burst = timeout is None
        self.set_state(WorkerStatus.IDLE)
        with ordered.served():
            while not self._stop_requested and (ordered.take_a_turn(not burst) or not burst):
                with suppress(RedisError):
                    self._look_after_itself(burst)
        return None

    def _shutdown(self) -> None:
        self._stop_by = time.monotonic() + STOP_SECONDS
        if self._job:
            self._job.stop_by = self._stop_by
        super()._shutdown()

    def _look_after_itself(self, burst: bool) -> None:
        if time.monotonic() > self._next_upkeep:
            self._next_upkeep = time.monotonic() + HEARTBEAT_SECONDS
            self.heartbeat()
            if queues.is_suspended(self.connection):  # RQ's own check writes a heartbeat.
                self.check_for_suspension(burst)
            if self.should_run_maintenance_tasks:
                self.run_maintenance_tasks()

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        """Do nothing, since `note_failure` does the logging."""

    def handle_job_failure(self, job: Job, queue: Queue, *args: Any, **options: Any) -> None:
        error = sys.exception() or Crashed(options.get("exc_string", "The job was lost."))
        # A wake-up that met an outage has lost nothing, since the sweeper sends another.
        if queue.name != queues.LONG and is_outage(error):
            self.handle_job_success(job, queue, queue.started_job_registry, options["execution"])
            return
        options["exc_string"] = self.patiently(note_failure, job, error, self.connection)
        super().handle_job_failure(job, queue, *args, **options)
        if isinstance(error, Cancelled):
            queue.failed_job_registry.remove(job)


class ThreadWorker(ScorelogWorker):
    """A worker for a thread other than the main one, which alone may handle signals."""

    death_penalty_class = TimerDeathPenalty

    def _install_signal_handlers(self) -> None:
        pass


def work(
    backend: Backend, queue: str, kind: type[ScorelogWorker] = ScorelogWorker, burst: bool = False
) -> None:
    WORKBENCH.set(Workbench(backend, backend.writer()))
    # A worker on several queues can lose a job outright, so each has one.
    worker = kind(
        [queue],
        connection=backend.connect(),
        serializer="json",
        job_class=OwnJob,
        worker_ttl=WORKER_TTL_SECONDS,
    )
    # The queues of one `scorelog worker` share their plug-ins and their Redis: one speaks for all.
    if queue == queues.FOLDS:
        worker.outage_level = logging.WARNING
    with backend.roster.present("worker") if queue == queues.FOLDS else nullcontext():
        worker.work(burst=burst, logging_level="WARNING")


def work_in_threads(backend: Backend) -> None:
    def keep_working(queue: str) -> None:
        while True:
            with carrying_on(f"The {queue} worker"):
                work(backend, queue, ThreadWorker)
            time.sleep(1)

    start_sweeper(backend)
    for queue in queues.ALL:
        threading.Thread(target=keep_working, args=[queue], name=queue, daemon=True).start()


def queues_unserved_here(backend: Backend) -> list[str]:
    """Return the queues with no worker process here. A killed one stays registered a while."""
    served = {
        queue
        for worker in Worker.all(connection=backend.redis)
        if worker.hostname == socket.gethostname() and worker.pid and pid_exists(worker.pid)
        for queue in worker.queue_names()
    }
    return [queue for queue in queues.ALL if queue not in served]
