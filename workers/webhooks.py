"""The process that sends webhooks, as the supervisor starts it. The environment names them."""

import logging
import os
import sys
import threading

from redis import RedisError

from scorelog.domain.errors import ScorelogError
from scorelog.services.backend import on_server
from scorelog.services.base.connection import await_redis
from scorelog.services.base.logs import start_logging
from scorelog.services.webhooks.endpoints import SECRET, URLS, endpoints_of
from scorelog.services.webhooks.sending import start_sending

if __name__ == "__main__":
    start_logging()
    try:
        await_redis(url := os.environ["SCORELOG_REDIS_URL"], logging.warning)
        start_sending(on_server(url), endpoints_of(os.environ[URLS].split(), os.environ[SECRET]))
        threading.Event().wait()
    except (ScorelogError, RedisError) as error:
        logging.error("The sender of webhooks stops: %s", error)
        sys.exit(1)
