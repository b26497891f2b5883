"""The one place where the parts are wired together."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import InitVar, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from redis import AuthenticationError, Redis, RedisError

from scorelog import forwards
from scorelog.domain.errors import Malformed, Unavailable
from scorelog.services.base import keys
from scorelog.services.base.connection import (
    connect,
    require_recent,
    split_replicas,
    without_password,
)
from scorelog.services.base.disk import require_room
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.commands.membership import MembershipRecord
from scorelog.services.commands.writer import Writer
from scorelog.services.competitions.reading import Competitions
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.views.finding import Finder
from scorelog.services.projections.views.store import ViewStore
from scorelog.services.queues import Queues
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.followers import Followers
from scorelog.services.store.journal import JournaledStore
from scorelog.services.store.redis import RedisEventStore


@dataclass(frozen=True, eq=False)
class Backend(Sources):
    redis: Redis
    connect: Callable[[], Redis]
    """Another client, for RQ workers, which change their pool's time-out."""
    store: EventStore
    projections: ViewStore
    queues: Queues
    strategies: InitVar[object] = forwards.attribute("plugins.yahtzee.strategies:strategies_of")  # noqa: RUF009
    in_process: bool = False
    folder: Path | None = None
    """Where a plug-in can keep what is costly to compute, if Redis is only in memory."""
    disk: Path | None = None
    """A folder on the disk that holds the store, if that is on this machine."""

    @cached_property
    def followers(self) -> Followers:
        return Followers(self.redis, self.store, self.folder)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.projections, self.players.directory)

    @cached_property
    def competitions(self) -> Competitions:
        return Competitions(self)

    @cached_property
    def membership(self) -> MembershipRecord:
        return MembershipRecord(self.store)

    def require_room(self) -> None:
        if self.disk:
            require_room(self.disk)

    def writer(self) -> Writer:
        return Writer(self.store, self.projections, self.players)


def on_server(url: str, plugins: Plugins = INSTALLED, disk: Path | None = None) -> Backend:
    make_store = partial(RedisEventStore, replicas=split_replicas(url)[1], plugins=plugins)
    try:
        with connect(url) as redis:
            if redis.get_encoder().decode_responses:
                detail = "The Redis URL has an option that cannot be used: 'decode_responses'."
                raise Malformed(detail, code="bad_redis_url")
            require_recent(redis)
        return _wire(partial(connect, url), make_store, disk=disk)
    except RedisError as error:
        refused = isinstance(error, AuthenticationError)
        why = "the password is missing or wrong." if refused else error
        raise Unavailable(
            f"Redis at {without_password(url)} cannot be used: {why}",
            code="store_unavailable",
            cause=str(error),
        ) from None


def holds_a_store(url: str) -> bool:
    """Whether scorelog has used this Redis. If it cannot be asked, `on_server` will say why."""
    with suppress(RedisError), connect(url) as redis:
        return bool(redis.exists(keys.FORMAT, keys.FEED))
    return True


def in_process(journal: Path, plugins: Plugins = INSTALLED) -> Backend:
    from fakeredis import FakeServer

    from scorelog.services.base.in_memory import InMemoryRedis

    make_store = partial(JournaledStore, path=journal, plugins=plugins)
    fake, folder = partial(InMemoryRedis, server=FakeServer()), journal.parent
    return _wire(fake, make_store, in_process=True, folder=folder, disk=folder)


def _wire(
    connect: Callable[[], Redis], make_store: Callable[..., EventStore], **places: Any
) -> Backend:
    redis = connect()
    queues = Queues(redis)
    store = make_store(redis, queues.folding.send)
    projections = ViewStore(redis, store.plugins)
    if store.prepare():
        projections.generations.begin()
    return Backend(redis, connect, store, projections, queues, **places)
