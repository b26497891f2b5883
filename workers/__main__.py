"""One worker process, as the supervisor starts it: `python -m scorelog.workers QUEUE`."""

import logging
import os
import sys

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import on_server
from scorelog.workers.worker import work

logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
try:
    # The URL may hold a password, which the arguments of a process would show to everyone.
    work(on_server(os.environ["SCORELOG_REDIS_URL"]), queue=sys.argv[1])
except (ScorelogError, RedisError) as error:
    sys.exit(f"The {sys.argv[1]} worker stops: {error}")
