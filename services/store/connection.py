"""Reaching Redis."""

import time
from collections.abc import Callable, Sequence
from importlib import resources
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from redis import (
    AuthenticationError,
    BlockingConnectionPool,
    ConnectionError,
    Redis,
    RedisError,
    TimeoutError,
)
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry
from redis.sentinel import Sentinel

from scorelog.domain.errors import Malformed

SENTINEL_FORM = "redis+sentinel://[:password@]host:port,host:port/service[/db]"


def connect(url: str) -> Redis:
    """A client with a pool of its own. It never resends: the caller decides what is safe."""
    url, _ = split_replicas(url)
    try:
        if url.startswith("redis+sentinel://"):
            return _through_sentinels(url)
        return Redis(connection_pool=BlockingConnectionPool.from_url(url, max_connections=64))
    except ValueError:
        raise Malformed(
            "That is not a Redis URL. Write redis://[:password@]host:port[/db], "
            f"unix:///path or {SENTINEL_FORM}.",
            code="bad_redis_url",
        ) from None


def await_redis(url: str, say: Callable[[str], object]) -> None:
    """Return once Redis answers, or turns the password down. The wait is announced once."""
    said = False
    while reason := _why_away(url):
        if not said:
            say(f"Waiting for Redis at {without_password(url)}: {reason}")
        said = True
        time.sleep(0.5)


def _why_away(url: str) -> RedisError | None:
    try:
        with connect(url) as redis:
            redis.ping()
    except RedisError as error:
        away = isinstance(error, ConnectionError | TimeoutError)
        return error if away and not isinstance(error, AuthenticationError) else None
    return None


def split_replicas(url: str) -> tuple[str, int]:
    """`?replicas=N` is scorelog's own option: how many must have a write before it counts."""
    address, _, query = url.partition("?")
    options = dict(parse_qsl(query))
    replicas = options.pop("replicas", "0")
    if not replicas.isdecimal():
        raise Malformed(
            f'In the Redis URL, replicas is a whole number, not "{replicas}".',
            code="bad_replicas",
            given=replicas,
        )
    return f"{address}?{urlencode(options)}".rstrip("?"), int(replicas)


def _through_sentinels(url: str) -> Redis:
    parts = urlsplit(url)
    hosts = [address.rpartition(":") for address in parts.netloc.rpartition("@")[2].split(",")]
    service, _, db = parts.path.strip("/").partition("/")
    if not service:
        raise ValueError
    options: dict[str, Any] = {
        "username": unquote(parts.username or "") or None,
        "password": unquote(parts.password or "") or None,
        "retry": Retry(NoBackoff(), 0),
    }
    sentinels = Sentinel(
        [(host, int(port)) for host, _, port in hosts],
        sentinel_kwargs={**options, "socket_timeout": 1, "socket_connect_timeout": 1},
    )
    master: Redis = sentinels.master_for(service, db=int(db or 0), **options)
    return master


def without_password(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if "@" in rest and scheme != "unix":
        rest = f"***@{rest.rpartition('@')[2]}"
    return f"{scheme}://{rest.partition('?')[0] if 'password' in rest else rest}"


class Call(NamedTuple):
    keys: Sequence[str]
    args: Sequence[str | bytes | int]


def load_script(redis: Redis, package: str, name: str) -> Script:
    return redis.register_script((resources.files(package) / name).read_bytes())


def run_each(redis: Redis, script: Script, calls: Sequence[Call]) -> list[Any]:
    """Run a script many times in one round trip, which Redis follows with one sync to disk."""
    if len(calls) == 1:
        return [script(*calls[0], client=redis)]
    with redis.pipeline(transaction=False) as pipeline:
        for call in calls:
            script(*call, client=pipeline)
        return pipeline.execute()
