"""Wakes whatever lags. It is why a lost job or a killed worker costs only a second."""

import logging
import threading
import time

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import Backend
from scorelog.services.jobs.catalogue import Rebuild
from scorelog.services.jobs.computers import wake_computers
from scorelog.services.jobs.long import start_job
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.generations import REPLAY_ASKED

INTERVAL_SECONDS = 1

log = logging.getLogger(__name__)


def sweep(backend: Backend) -> None:
    queues, generations = backend.queues, backend.projections.generations
    if backend.store.count_unfolded() and queues.folds.is_empty():
        queues.wake()
    wake_computers(backend)
    if queues.projections.is_empty() and lagging(backend):
        queues.keepers.send()
    revisions = backend.roster.newest_games()
    outdated = not generations.building() and backend.projections.need_replay(revisions)
    if outdated and queues.long.is_empty() and backend.redis.set(REPLAY_ASKED, 1, nx=True, ex=10):
        log.warning("Views are missing, or come from another release or other plug-ins. Replaying.")
        start_job(queues.long, Rebuild())


def start_sweeper(backend: Backend) -> None:
    def keep_sweeping() -> None:
        while True:
            try:
                sweep(backend)
            except (RedisError, ScorelogError) as error:
                log.debug("A sweep failed: %s", error)
            time.sleep(INTERVAL_SECONDS)

    threading.Thread(target=keep_sweeping, name="sweeper", daemon=True).start()
