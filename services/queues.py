"""The three RQ queues. Each has workers of its own, so that none holds up another."""

import logging

from redis import Redis, RedisError
from rq import Queue

COMMANDS = "scorelog"
FOLDS = "scorelog-folds"
LONG = "scorelog-long"
ALL = (FOLDS, COMMANDS, LONG)

LONGEST_JOB_SECONDS = 24 * 3600

# Services sit below the workers, and so know jobs by name only.
JOBS = "scorelog.workers.jobs"

log = logging.getLogger(__name__)


class Queues:
    def __init__(self, redis: Redis) -> None:
        self.folds, self.commands, self.long = (
            Queue(name, redis, default_timeout=LONGEST_JOB_SECONDS, serializer="json")
            for name in ALL
        )

    def wake(self) -> None:
        """Ask for a fold. A wake-up that is lost costs only delay: the sweeper sends another."""
        try:
            with self.folds.connection.pipeline() as pipeline:
                self.folds.enqueue(f"{JOBS}.fold", result_ttl=0, failure_ttl=600, pipeline=pipeline)
                pipeline.execute()
        except RedisError as error:
            log.warning("A wake-up was lost: %s", error)
