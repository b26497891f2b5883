"""Wakes whatever lags. It is why a lost job or a killed worker costs only a second."""

import logging
import threading
import time

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import Backend
from scorelog.services.computers import wake_computers
from scorelog.services.jobs import Rebuild, start_job
from scorelog.services.projections.generations import REVISION

INTERVAL_SECONDS = 1
REPLAY_ASKED = "scorelog:view:replay-asked"

log = logging.getLogger(__name__)


def sweep(backend: Backend) -> None:
    queues, generations = backend.queues, backend.projections.generations
    if backend.store.count_unfolded() and queues.folds.is_empty():
        queues.wake()
    wake_computers(backend)
    outdated = generations.served().revision < REVISION and not generations.building()
    if outdated and queues.long.is_empty() and backend.redis.set(REPLAY_ASKED, 1, nx=True, ex=10):
        log.warning("The projections are missing or from an older release. Replaying.")
        start_job(queues.long, Rebuild())


def start_sweeper(backend: Backend) -> None:
    def keep_sweeping() -> None:
        while True:
            try:
                sweep(backend)
            except (RedisError, ScorelogError) as error:
                log.info("A sweep failed: %s", error)
            time.sleep(INTERVAL_SECONDS)

    threading.Thread(target=keep_sweeping, name="sweeper", daemon=True).start()
