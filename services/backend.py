"""The one place where the parts are wired together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from redis import Redis, RedisError

from scorelog.domain.errors import Unavailable
from scorelog.services.connection import connect, without_password
from scorelog.services.projections.store import Projections
from scorelog.services.queues import Queues
from scorelog.services.store.events import EventStore
from scorelog.services.store.journal import JournaledStore
from scorelog.services.writer import Writer


@dataclass(frozen=True)
class Backend:
    redis: Redis
    connect: Callable[[], Redis]
    """Another client, for RQ workers, which change their pool's time-out."""
    store: EventStore
    projections: Projections
    queues: Queues

    def writer(self) -> Writer:
        return Writer(self.store, self.projections)


def on_server(url: str) -> Backend:
    try:
        return wire(partial(connect, url))
    except RedisError as error:
        raise Unavailable(f"Redis at {without_password(url)} cannot be used: {error}") from None


def in_process(journal: Path) -> Backend:
    from fakeredis import FakeRedis, FakeServer

    return wire(partial(FakeRedis, server=FakeServer()), partial(JournaledStore, path=journal))


def wire(
    connect: Callable[[], Redis],
    make_store: Callable[[Redis, Callable[[], None]], EventStore] = EventStore,
) -> Backend:
    redis = connect()
    queues, projections = Queues(redis), Projections(redis)
    store = make_store(redis, queues.wake)
    if store.prepare():
        projections.generations.begin()
    return Backend(redis, connect, store, projections, queues)
