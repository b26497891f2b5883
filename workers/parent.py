"""The parent of a machine's workers: `python -m scorelog.workers.parent COUNT [FOLDER]`.

It imports their code once and forks them, so they start together and share its memory. It forks
again for any that ends. Other people's plug-ins are loaded by each worker, as if it were alone.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from importlib.metadata import entry_points
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil
from rq import Queue
from rq.job import Job
from setproctitle import setproctitle

from scorelog.services import queues
from scorelog.services.base.garbage import collect_seldom, give_memory_back
from scorelog.services.base.limits import MIB
from scorelog.services.base.logs import start_logging
from scorelog.services.base.plugins import ENTRY_POINTS, Plugins
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.workers.context import WORKBENCH
from scorelog.workers.process import serve
from scorelog.workers.worker import ScorelogWorker

RESTART_SECONDS = 1
GRACE_SECONDS = 3.5
"""It ends before the supervisor's does."""
MOST_GROWTH = 25 * MIB

log = logging.getLogger("scorelog.workers")


class ForkedWorker(ScorelogWorker):
    """A worker that ends after bulk work, since Python keeps the memory that it has once had."""

    _began_with = 0

    def execute_job(self, job: Job, queue: Queue) -> None:
        if not self._began_with:
            _ = WORKBENCH.get().backend.roster.me  # What its plug-ins take is no growth.
            self._began_with = _own_memory()
        super().execute_job(job, queue)
        if queue.name in (queues.LONG, queues.PROJECTIONS) and _is_at_rest():
            self._stop_requested |= _own_memory() - self._began_with > MOST_GROWTH


def _own_memory() -> int:
    return psutil.Process().memory_full_info().uss


def _is_at_rest() -> bool:
    """The threads of projections, and the one that helps a replay, outlast their jobs."""
    return {"projection", "replay"}.isdisjoint(thread.name for thread in threading.enumerate())


def keep_workers(count: int, disk: Path | None) -> None:
    """Run so many workers for each queue, until this process is told to end."""
    began = {_fork(queue, disk): time.monotonic() for queue in queues.ALL * count}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        while True:
            wait([worker.sentinel for worker in began])
            for worker in [worker for worker in began if not worker.is_alive()]:
                time.sleep(max(0, began.pop(worker) + RESTART_SECONDS - time.monotonic()))
                if worker.exitcode:
                    ended = "The %s worker ended with status %s. Starting it again."
                    log.warning(ended, worker.name, worker.exitcode)
                began[_fork(worker.name, disk)] = time.monotonic()
    finally:
        _stop(multiprocessing.active_children())


def _fork(queue: str, disk: Path | None) -> BaseProcess:
    def end_with(parent: BaseProcess | None) -> None:
        assert parent
        parent.join()
        os.kill(os.getpid(), signal.SIGKILL)

    def run() -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        setproctitle(f"scorelog worker {queue}")
        parent = multiprocessing.parent_process()
        threading.Thread(target=end_with, args=[parent], name="parent", daemon=True).start()
        serve(queue, disk, ForkedWorker)

    worker = multiprocessing.get_context("fork").Process(target=run, name=queue)
    worker.start()
    return worker


def _stop(workers: list[BaseProcess]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
        worker.kill()


def _import_own_plugins() -> None:
    entries = (it for it in entry_points(group=ENTRY_POINTS) if it.module.startswith("scorelog."))
    own = Plugins({it.module: it.load().PLUGIN for it in entries}, installed=False)
    _ = own.kinds, own.projections, jobs_of(own)


if __name__ == "__main__":
    start_logging()
    _import_own_plugins()
    collect_seldom()
    give_memory_back()
    count, *folder = sys.argv[1:]
    keep_workers(int(count), Path(*folder) if folder else None)
