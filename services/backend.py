"""The one place where the parts are wired together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from redis import Redis, RedisError

from scorelog.domain.errors import Unavailable
from scorelog.services.connection import connect, split_replicas, without_password
from scorelog.services.projections.store import Projections
from scorelog.services.queues import Queues
from scorelog.services.store.events import EventStore
from scorelog.services.store.journal import JournaledStore
from scorelog.services.strategies import Strategies
from scorelog.services.writer import Writer


@dataclass(frozen=True)
class Backend:
    redis: Redis
    connect: Callable[[], Redis]
    """Another client, for RQ workers, which change their pool's time-out."""
    store: EventStore
    projections: Projections
    queues: Queues
    strategies: Strategies
    in_process: bool

    def writer(self) -> Writer:
        return Writer(self.store, self.projections)


def on_server(url: str) -> Backend:
    try:
        return _wire(partial(connect, url), partial(EventStore, replicas=split_replicas(url)[1]))
    except RedisError as error:
        raise Unavailable(
            f"Redis at {without_password(url)} cannot be used: {error}",
            code="store_unavailable",
            cause=str(error),
        ) from None


def in_process(journal: Path) -> Backend:
    from fakeredis import FakeRedis, FakeServer

    make_store = partial(JournaledStore, path=journal)
    return _wire(partial(FakeRedis, server=FakeServer()), make_store, journal.parent)


def _wire(
    connect: Callable[[], Redis],
    make_store: Callable[[Redis, Callable[[], None]], EventStore],
    folder: Path | None = None,
) -> Backend:
    redis = connect()
    queues, projections = Queues(redis), Projections(redis)
    store = make_store(redis, queues.wake)
    if store.prepare():
        projections.generations.begin()
    strategies = Strategies(redis, queues.long, folder)
    return Backend(redis, connect, store, projections, queues, strategies, in_process=bool(folder))
