"""Wakes whatever lags. It is why a lost job or a killed worker costs only a second."""

import logging
import threading
import time

from scorelog.services.backend import Backend
from scorelog.services.base.background import carrying_on
from scorelog.services.jobs.computers import wake_computers
from scorelog.services.jobs.erasing import resume_erasing
from scorelog.services.jobs.long import start_job
from scorelog.services.jobs.replaying import Rebuild
from scorelog.services.projections.across.rebuilding import retry_stuck_games
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.views.generations import REPLAY_ASKED

INTERVAL_SECONDS = 1

log = logging.getLogger(__name__)


def sweep(backend: Backend) -> None:
    for wake in (
        _wake_folds,
        wake_computers,
        _wake_projections,
        _replay_if_outdated,
        resume_erasing,
    ):
        with carrying_on("A sweep"):
            wake(backend)


def _wake_folds(backend: Backend) -> None:
    if backend.store.marks.count_unfolded():
        backend.queues.folding.send()


def _wake_projections(backend: Backend) -> None:
    if lagging(backend):
        backend.queues.keepers.send()


def _replay_if_outdated(backend: Backend) -> None:
    views, queue = backend.projections, backend.queues.long
    outdated = not views.generations.building() and views.need_replay(backend.roster.newest_games())
    if outdated and queue.is_empty() and backend.redis.set(REPLAY_ASKED, 1, nx=True, ex=10):
        log.warning("Views are missing, or come from another release or other plug-ins. Replaying.")
        start_job(queue, Rebuild())


def start_sweeper(backend: Backend) -> None:
    def keep_sweeping() -> None:
        retried = False
        while True:
            with carrying_on("Trying stuck games again"):
                if not retried:
                    retry_stuck_games(backend)
                    retried = True
            sweep(backend)
            time.sleep(INTERVAL_SECONDS)

    threading.Thread(target=keep_sweeping, name="sweeper", daemon=True).start()
