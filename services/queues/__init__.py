"""The RQ queues. Each has workers of its own, so that none holds up another."""

from typing import Any, NamedTuple

from redis import Redis
from rq import Queue
from rq.suspension import WORKERS_SUSPENDED

from scorelog.services.base.background import carrying_on

COMMANDS = "scorelog"
FOLDS = "scorelog-folds"
LONG = "scorelog-long"
PROJECTIONS = "scorelog-projections"
ALL = (FOLDS, COMMANDS, LONG, PROJECTIONS)

LONGEST_JOB_SECONDS = 24 * 3600

# Services sit below the workers, and so know jobs by name only.
JOBS = "scorelog.workers.jobs"


class Queues:
    """The four queues, and the wake-ups for the three kinds of work that workers look for."""

    folding: "WakeUp"

    def __init__(self, redis: Redis) -> None:
        self.all = [
            Queue(name, redis, default_timeout=LONGEST_JOB_SECONDS, serializer="json")
            for name in ALL
        ]
        self.folds, self.commands, self.long, self.projections = self.all
        self.folding = WakeUp(self.folds, "fold")
        self.computers = WakeUp(self.commands, "move_computers")
        self.keepers = WakeUp(self.projections, "keep_projections")


class WakeUp(NamedTuple):
    """A job that only tells a worker to look for work, so that one on its way is enough."""

    queue: Queue
    job: str

    def send(self) -> None:
        """Enqueue it unless the last one still waits. If it is lost, the sweeper sends another."""
        redis: Any = self.queue.connection
        with carrying_on("A wake-up"), redis.pipeline() as pipeline:
            last = redis.get(self._key)
            if not last or redis.lpos(self.queue.key, last, rank=-1) is None:
                name = f"{JOBS}.{self.job}"
                job = self.queue.enqueue(name, result_ttl=0, failure_ttl=600, pipeline=pipeline)
                pipeline.set(self._key, job.id).execute()

    def allow_another(self) -> None:
        """Say that it has begun, which its place in the commands queue does not show."""
        self.queue.connection.delete(self._key)

    @property
    def _key(self) -> str:
        return f"scorelog:woken:{self.job}"


SUSPENDED = (
    "`rq suspend` has stopped every worker of this Redis database, so scoreboards, projections and "
    "jobs stand still. `rq resume` lets them go on."
)


def is_suspended(redis: Redis) -> bool:
    """Whether `rq suspend` holds. RQ asks in a transaction, which a full Redis refuses."""
    return bool(redis.exists(WORKERS_SUSPENDED))
