"""One worker process, as the supervisor starts it: `python -m scorelog.workers [FOLDER] QUEUE`.

The folder is that of a private Redis server.
"""

import logging
import os
import sys
from pathlib import Path

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import on_server
from scorelog.services.base.connection import await_redis
from scorelog.services.base.garbage import collect_seldom
from scorelog.services.base.logs import start_logging
from scorelog.services.queues import FOLDS, PROJECTIONS
from scorelog.workers.sweeper import start_sweeper
from scorelog.workers.worker import work

start_logging()
collect_seldom()
try:
    # The URL may hold a password, which the arguments of a process would show to everyone.
    url, (*folder, queue) = os.environ["SCORELOG_REDIS_URL"], sys.argv[1:]
    await_redis(url, logging.warning)
    backend = on_server(url, disk=Path(*folder) if folder else None)
    if queue == FOLDS:
        start_sweeper(backend)
    if queue == PROJECTIONS:
        os.nice(10)  # On a busy machine, commands and scoreboards come first.
    work(backend, queue)
except (ScorelogError, RedisError) as error:
    logging.error("The %s worker stops: %s", sys.argv[-1], error)
    sys.exit(1)
