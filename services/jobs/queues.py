"""The RQ queues. Each has workers of its own, so that none holds up another."""

import logging
from typing import NamedTuple

from redis import Redis, RedisError
from rq import Queue

COMMANDS = "scorelog"
FOLDS = "scorelog-folds"
LONG = "scorelog-long"
PROJECTIONS = "scorelog-projections"
ALL = (FOLDS, COMMANDS, LONG, PROJECTIONS)

LONGEST_JOB_SECONDS = 24 * 3600

# Services sit below the workers, and so know jobs by name only.
JOBS = "scorelog.workers.jobs"

log = logging.getLogger(__name__)


class Queues:
    def __init__(self, redis: Redis) -> None:
        self.all = [
            Queue(name, redis, default_timeout=LONGEST_JOB_SECONDS, serializer="json")
            for name in ALL
        ]
        self.folds, self.commands, self.long, self.projections = self.all
        self.computers = WakeUp(self.commands, "move_computers")
        self.keepers = WakeUp(self.projections, "keep_projections")

    def wake(self) -> None:
        """Ask for a fold. A wake-up that is lost costs only delay: the sweeper sends another."""
        try:
            with self.folds.connection.pipeline() as pipeline:
                self.folds.enqueue(f"{JOBS}.fold", result_ttl=0, failure_ttl=600, pipeline=pipeline)
                pipeline.execute()
        except RedisError as error:
            log.debug("A wake-up was lost: %s", error)


class WakeUp(NamedTuple):
    """A job that only tells a worker to look for work, so that one on its way is enough."""

    queue: Queue
    job: str

    def send(self) -> None:
        """Enqueue it unless one is on its way. One that is lost is forgotten in three seconds."""
        if self.queue.connection.set(self._key, 1, nx=True, ex=3):
            self.queue.enqueue(f"{JOBS}.{self.job}", result_ttl=0, failure_ttl=600)

    def allow_another(self) -> None:
        self.queue.connection.delete(self._key)

    @property
    def _key(self) -> str:
        return f"scorelog:woken:{self.job}"
