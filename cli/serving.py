"""The commands that keep running: `serve` and `worker`."""

import json
import logging
import math
import os
import re
import socket
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import BadParameter, Option, Typer

from scorelog.cli.session import AsJson, Data, PluginNames, RedisUrl, Token
from scorelog.cli.stack.folder import SIGNING_KEY, Address, DataFolder
from scorelog.domain.errors import Unavailable
from scorelog.services.base import logs
from scorelog.services.base.pacing import wait_until

if TYPE_CHECKING:
    from scorelog.services.backend import Backend
    from scorelog.services.webhooks.endpoints import Endpoint

WATCH_SECONDS = 10
_AWAY = "Redis is away, and requests get 503."

app = Typer()

LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"],
    Option(envvar=logs.VARIABLE, case_sensitive=False, help="debug shows every request."),
]
Webhooks = Annotated[
    list[str] | None,
    Option(
        "--webhook",
        envvar="SCORELOG_WEBHOOK",
        metavar="URL",
        help="Send it each change of an outcome, signed with SCORELOG_WEBHOOK_SECRET.",
    ),
]


@app.command(epilog="Example: scorelog serve --port 8080 --data ./scores")
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, Option(min=0, help="For each queue. 0 runs the API alone.")] = 1,
    data: Data = None,
    redis: RedisUrl = None,
    token: Token = None,
    as_json: AsJson = False,
    plugins: PluginNames = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(
            envvar="SCORELOG_ALLOW_ORIGIN",
            metavar="ORIGIN",
            help="Let this site's pages read the API.",
        ),
    ] = None,
    signing_key: Annotated[
        str | None,
        Option(envvar=SIGNING_KEY, metavar="FILE", help="Otherwise the data folder's is used."),
    ] = None,
    log_level: LogLevel = "info",
    private: Annotated[
        bool,
        Option(
            "--private", envvar="SCORELOG_PRIVATE", help="Reading needs the token or a key too."
        ),
    ] = False,
    public_url: Annotated[
        str | None,
        Option(
            envvar="SCORELOG_PUBLIC_URL", metavar="URL", help="Where phones reach it, for links."
        ),
    ] = None,
    webhooks: Webhooks = None,
) -> None:
    """Run everything: Redis, the workers, the API and the page."""
    from scorelog.cli.stack.running import given_signing_key, running
    from scorelog.services.api.http.access import is_loopback
    from scorelog.services.base.connection import without_password

    logs.start_logging(log_level)
    key = given_signing_key(signing_key)
    if token == "":
        logging.warning("--token is empty, and is not used.")
    elif token is None and os.environ.get("SCORELOG_TOKEN") == "":
        logging.warning("SCORELOG_TOKEN is empty, and is not used.")
    if token and not re.fullmatch(r"[!-~]+", token):
        raise BadParameter("a token is ASCII with no spaces.", param_hint="--token")
    origins = [_origin(given) for given in allow_origin or ()]
    public_url, endpoints = _public(public_url), _endpoints(webhooks)
    is_local = is_loopback(host) and not (private or public_url)
    with suppress(KeyboardInterrupt), DataFolder(data) as folder:
        # With a Redis of its own a service stores no games in the folder, so several can share it.
        # The Redis of a service that was just killed needs a moment to let go of it.
        if not wait_until(folder.try_to_hold, 0 if redis else 1) and not redis:
            by = (folder.announced() or Address("another command")).url
            raise Unavailable(
                f"The data folder {folder.path} is in use by {by}.",
                code="folder_in_use",
                folder=str(folder.path),
            )
        key = key or folder.kept_signing_key()
        made = None if token or is_local else folder.kept_token()
        with running(
            folder,
            redis,
            host,
            port,
            workers,
            token=token or made,
            origins=origins,
            signing_key=key,
            private=private,
            public_url=public_url,
            webhooks=endpoints,
        ) as stack:
            folder.announce(Address(stack.url, token or made, stack.redis_url))
            redis_url = stack.redis_url and without_password(stack.redis_url)
            where = redis_url if redis else str(folder.path)
            urls = [stack.url, *_network_urls(stack.url)] if host == "0.0.0.0" else [stack.url]
            links = [
                f"{url}/#token={made}" for url in ([public_url] if public_url else urls) if made
            ]
            facts = {
                "url": stack.url,
                "data": where,
                "folder": str(folder.path),
                "redis": redis_url,
                "links": links,
                "public_url": public_url,
            }
            print(json.dumps(facts) if as_json else _banner(facts, private), flush=True)
            _warn_until_stopped(stack.backend, of_outages=not workers)


@app.command(epilog="Example: scorelog worker --redis redis://localhost:6379")
def worker(
    redis: RedisUrl = None,
    check: Annotated[bool, Option("--check", help="Only check this machine's workers.")] = False,
    as_json: AsJson = False,
    plugins: PluginNames = None,
    log_level: LogLevel = "info",
    webhooks: Webhooks = None,
) -> None:
    """Run a worker for each queue: folds, outside commands, long jobs and projections."""
    if not redis:
        raise BadParameter("a worker needs the URL of Redis.", param_hint="--redis")
    from scorelog.cli.stack.running import check_plugins, on_given_server, worker_processes
    from scorelog.cli.stack.webhooks import sending_to
    from scorelog.services.base.connection import await_redis, without_password
    from scorelog.workers.worker import queues_unserved_here

    logs.start_logging(log_level)
    check_plugins()
    endpoints = _endpoints(webhooks)
    if not check:
        await_redis(redis, logging.warning)
    backend, shown = on_given_server(redis), without_password(redis)
    line = json.dumps({"redis": shown}) if as_json else f"Working for {shown}"
    if check:
        if unserved := queues_unserved_here(backend):
            raise Unavailable(
                f"No worker on this machine serves {', '.join(unserved)}.",
                code="queues_unserved",
                queues=unserved,
            )
        print(line)
        return
    with (
        suppress(KeyboardInterrupt),
        sending_to(endpoints, backend, redis),
        worker_processes(redis, 1),
    ):
        print(line, flush=True)
        _sleep(math.inf)


def _endpoints(urls: list[str] | None) -> "list[Endpoint]":
    from scorelog.services.webhooks.endpoints import SECRET, endpoints_of

    return endpoints_of(urls or (), os.environ.get(SECRET))


def _public(url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://[^/\s?#@]+/?", url, re.IGNORECASE):
        detail = f'"{url}" is not an address with no path, such as http://192.168.1.20:8000.'
        raise BadParameter(detail, param_hint="--public-url")
    return url.rstrip("/") if url else None


def _origin(given: str) -> str:
    """Return it as a browser would send it."""
    origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", given.lower().rstrip("/"))
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s,*?#]+", origin):
        detail = f'"{given}" is not an origin, such as http://localhost:5173.'
        raise BadParameter(detail, param_hint="--allow-origin")
    return origin


def _banner(facts: dict[str, Any], private: bool) -> str:
    no_redis = "none, so no outside jobs: PATH has no redis-server 7 or newer, or valkey-server"
    lines = [f"scorelog is at {facts['public_url'] or facts['url']}", f"Data:  {facts['folder']}"]
    lines.append(f"Redis: {facts['redis'] or no_redis}")
    if facts["links"]:
        who = "It is private. To get in" if private else "Anyone who reaches it can watch. To score"
        lines.append(f"{who}, open the link that your device can:")
        lines += [f"  {link}" for link in facts["links"]]
    return "\n".join([*lines, "Ctrl-C stops it."])


def _network_urls(url: str) -> list[str]:
    """Return this machine's addresses on the network, which phones and QR codes need."""
    import psutil

    addresses = (found for card in psutil.net_if_addrs().values() for found in card)
    hosts = {found.address for found in addresses if found.family == socket.AF_INET}
    return [url.replace("127.0.0.1", host) for host in sorted(hosts) if not host.startswith("127.")]


def _warn_until_stopped(backend: "Backend", of_outages: bool) -> None:
    """Log each risk to the store as it arises. Where there are workers, they log outages."""
    from redis import RedisError

    from scorelog.services.api.operations.risks import risks_to

    known: list[str] = []
    with suppress(RedisError):  # Those of a given Redis were logged as it was opened.
        known = [] if backend.disk else risks_to(backend)
    while True:
        before = known
        try:
            known = risks_to(backend) + backend.roster.different_keys()
            if _AWAY in before:
                logging.warning("Redis is back.")
        except (RedisError, OSError) as error:
            known = list({*known, _AWAY}) if isinstance(error, RedisError) and of_outages else known
        for risk in known:
            if risk not in before:
                logging.warning(risk)
        _sleep(WATCH_SECONDS)


def _sleep(seconds: float) -> None:
    # A signal may land on another thread, and is then only handled when this one next wakes.
    wait_until(lambda: False, seconds, every=0.2)
