"""What a worker's process does from its start to its end."""

import logging
import os
import sys
from pathlib import Path

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import on_server
from scorelog.services.base.connection import await_redis
from scorelog.services.queues import FOLDS, PROJECTIONS
from scorelog.workers.sweeper import start_sweeper
from scorelog.workers.worker import ScorelogWorker, work


def serve(queue: str, disk: Path | None, kind: type[ScorelogWorker] = ScorelogWorker) -> None:
    """Work on a queue. `disk` is the folder of a private Redis server."""
    try:
        # The URL may hold a password, which the arguments of a process would show to everyone.
        url = os.environ["SCORELOG_REDIS_URL"]
        await_redis(url, logging.warning)
        backend = on_server(url, disk=disk)
        if queue == FOLDS:
            _ = backend.roster.me  # Two threads that import the plug-ins at once can both fail.
            start_sweeper(backend)
            sys.setswitchinterval(0.0005)  # A call to Redis waits this long for a long fold.
        if queue == PROJECTIONS:
            os.nice(10)  # On a busy machine, commands and scoreboards come first.
        work(backend, queue, kind)
    except (ScorelogError, RedisError) as error:
        logging.error("The %s worker stops: %s", queue, error)
        sys.exit(1)
