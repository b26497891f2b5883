"""Reaching Redis."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import resources
from itertools import count
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from hiredis import pack_command
from redis import (
    AuthenticationError,
    BlockingConnectionPool,
    Connection,
    ConnectionError,
    Redis,
    RedisError,
    ResponseError,
    SSLConnection,
    TimeoutError,
)
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.connection import parse_url, to_bool
from redis.retry import Retry
from redis.sentinel import Sentinel

from scorelog.domain.errors import Malformed, Unavailable

SENTINEL_FORM = "redis+sentinel://[:password@]host:port,host:port/service[/db]"
OLDEST_REDIS = 7
NEEDED = f"scorelog needs Redis {OLDEST_REDIS} or newer, or Valkey"
_NOT_NOW = {"OOM", "READONLY", "MISCONF", "NOREPLICAS", "MASTERDOWN", "BUSY", "UNBLOCKED"}


def connect(url: str) -> Redis:
    """Return a client with a pool of its own. It never resends: the caller knows what is safe."""
    address, options = _split_options(split_replicas(url)[0])
    tls = _uses_tls(address, options)
    if not address.startswith("unix"):
        options.pop("ssl", None)
    try:
        if _has_sentinels(address):
            usable = {n: value for n, value in options.items() if _sentinels_take(n, value, tls)}
            client = _through_sentinels(address, tls, _typed(usable))
        else:
            direct = re.sub("^redis:", "rediss:", address) if tls else address
            pool = BlockingConnectionPool.from_url(
                f"{direct}?{urlencode(options)}", max_connections=64
            )
            client = Redis(connection_pool=pool)
            pool.connection_class(**pool.connection_kwargs)  # It refuses an unusable option.
    except (TypeError, RedisError) as error:
        cause = str(error).rpartition("keyword argument ")[2]
        raise _bad_url(f"The Redis URL has an option that cannot be used: {cause}.") from None
    except ValueError as error:
        if str(error).startswith("Invalid value for"):
            raise _bad_url(f"The Redis URL has an option that cannot be used. {error}") from None
        raise _bad_url(
            "That is not a Redis URL. Write redis://[:password@]host:port[/db], "
            f"unix:///path or {SENTINEL_FORM}. In a password, write @ / # ? as %40 %2F %23 %3F."
        ) from None
    return packing_in_c(client)


def packing_in_c(client: Redis) -> Redis:
    """Have hiredis encode a client's commands, which redis-py would do in Python."""
    packer = SimpleNamespace(pack=lambda name, *args: [pack_command((*name.split(), *args))])
    client.connection_pool.connection_kwargs["command_packer"] = packer
    return client


def require_recent(redis: Redis) -> None:
    """Refuse an old server, which would take writes and fail at the commands that read them."""
    with suppress(ResponseError):  # Its user may not be allowed to ask.
        info: Any = redis.info("server")
        if int(str(version := info["redis_version"]).partition(".")[0]) < OLDEST_REDIS:
            raise Unavailable(
                f"This server is Redis {version}, and {NEEDED}.",
                code="redis_too_old",
                version=str(version),
            )


def is_outage(error: BaseException | None) -> bool:
    """Whether Redis is away, full or taking no writes, so that the same command may work later."""
    refused = isinstance(error, RedisError) and error.status_code in _NOT_NOW
    return refused or isinstance(error, ConnectionError | TimeoutError)


def cause_of(error: RedisError) -> str:
    """Return why Redis has refused, without the command or script in which it did."""
    is_full = error.status_code == "OOM"
    return "Redis is out of memory." if is_full else str(error).rpartition("caused error: ")[2]


def store_unavailable(error: RedisError) -> Unavailable:
    detail = f"The store cannot be used just now: {cause_of(error)}"
    return Unavailable(detail, code="store_unavailable", cause=str(error))


def await_redis(url: str, say: Callable[[str], object]) -> None:
    """Return once Redis answers, or turns the password down. The wait is announced once."""
    for attempt in count():
        try:
            with connect(url) as redis:
                redis.ping()
            return
        except RedisError as error:
            away = isinstance(error, ConnectionError | TimeoutError)
            if not away or isinstance(error, AuthenticationError):
                return
            if not attempt:
                say(f"Waiting for Redis at {without_password(url)}: {error}")
        time.sleep(0.5)


def split_replicas(url: str) -> tuple[str, int]:
    """Take out `?replicas=N`, scorelog's option for how many must have a write first."""
    address, options = _split_options(url)
    replicas = options.pop("replicas", "0")
    if not replicas.isdecimal():
        raise Malformed(
            f'In the Redis URL, replicas is a whole number, not "{replicas}".',
            code="bad_replicas",
            given=replicas,
        )
    return f"{address}?{urlencode(options)}".rstrip("?"), int(replicas)


def ignored_in(url: str) -> list[str]:
    """Return a warning for each part of a URL that has no effect."""
    address, options = _split_options(split_replicas(url)[0])
    given = [name for name, _ in parse_qsl(url.partition("?")[2], keep_blank_values=True)]
    tls, used = _uses_tls(address, options), _split_options(url)[1]
    reasons = {name: "has no value, and is ignored" for name in given if name not in used}
    reasons |= {name: "is repeated, and the last counts" for name in used if given.count(name) > 1}
    if _has_sentinels(address):
        unusable = (n for n in options if n != "ssl" and not _sentinels_take(n, options[n], tls))
        reasons |= dict.fromkeys(unusable, "cannot be used, and is ignored")
    warnings = [f'In the Redis URL, the option "{name}" {why}.' for name, why in reasons.items()]
    is_direct = not (_has_sentinels(address) or address.startswith("unix"))
    if is_direct and not re.fullmatch(r"/?\d*/?", urlsplit(address).path):
        database = connect(url).connection_pool.connection_kwargs.get("db", 0)
        warnings.append(f"The Redis URL's path is no number, so database {database} is used.")
    return warnings


def _split_options(url: str) -> tuple[str, dict[str, str]]:
    address, _, query = url.partition("?")
    return address, dict(parse_qsl(query))


def _uses_tls(address: str, options: dict[str, str]) -> bool:
    return address.startswith("rediss") or bool(to_bool(options.get("ssl")))  # type: ignore[no-untyped-call]


def _has_sentinels(address: str) -> bool:
    return address.startswith(("redis+sentinel:", "rediss+sentinel:"))


def _typed(options: dict[str, str]) -> dict[str, Any]:
    return dict(parse_url(f"redis://?{urlencode(options)}"))  # type: ignore[no-untyped-call]


def _sentinels_take(name: str, value: str, tls: bool) -> bool:
    with suppress(TypeError, ValueError, RedisError):
        (SSLConnection if tls else Connection)(**_typed({name: value}))
        return name != "decode_responses"
    return False


def _through_sentinels(address: str, tls: bool, given: dict[str, Any]) -> Redis:
    """Connect by way of sentinels. Every option holds for them and for Redis alike."""
    parts = urlsplit(address)
    hosts = [address.rpartition(":") for address in parts.netloc.rpartition("@")[2].split(",")]
    service, _, db = parts.path.strip("/").partition("/")
    if not service:
        raise ValueError
    database = int(given.pop("db", db or 0))
    options: dict[str, Any] = {
        "username": unquote(parts.username or "") or None,
        "password": unquote(parts.password or "") or None,
        "retry": Retry(NoBackoff(), 0),
        "ssl": tls,
    } | given
    sentinels = Sentinel(
        [(host, int(port)) for host, _, port in hosts],
        sentinel_kwargs={**options, "socket_timeout": 1, "socket_connect_timeout": 1},
    )
    master: Redis = sentinels.master_for(service, db=database, **options)
    return master


def _bad_url(detail: str) -> Malformed:
    return Malformed(detail, code="bad_redis_url")


def without_password(url: str) -> str:
    """Return a URL that is safe to show, wherever in it a password may stand."""
    url = re.sub(r"([?&][^=&]*pass[^=&]*=).*", r"\1***", url)
    return re.sub(r"(?<=://)[^/].*@", "***@", url)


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
