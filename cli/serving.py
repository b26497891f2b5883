"""The commands that keep running: `serve` and `worker`."""

import json
import time
from contextlib import suppress
from typing import Annotated

from typer import BadParameter, Option, Typer

from scorelog.cli.session import AsJson, Data, RedisUrl
from scorelog.cli.stack.folder import DataFolder
from scorelog.domain.errors import Unavailable

app = Typer()


@app.command(epilog="Example: scorelog serve --port 8080 --data ./scores")
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, Option(min=0, help="For each queue. 0 runs the API alone.")] = 1,
    data: Data = None,
    redis: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Run everything: Redis, the workers, the API and the page."""
    from scorelog.cli.stack.running import running
    from scorelog.services.connection import without_password

    with suppress(KeyboardInterrupt), DataFolder(data) as folder:
        # With a Redis of its own a service stores nothing in the folder, so several can share it.
        if not _hold(folder, seconds=0 if redis else 1) and not redis:
            by = folder.announced() or "another command"
            raise Unavailable(f"The data folder {folder.path} is in use by {by}.")
        with running(folder, redis, host, port, workers) as stack:
            folder.announce(stack.url)
            redis_url = stack.redis_url and without_password(stack.redis_url)
            where = redis_url if redis else str(folder.path)
            if as_json:
                print(json.dumps({"url": stack.url, "data": where, "redis": redis_url}), flush=True)
            else:
                print(f"scorelog is at {stack.url}\nData:  {where}")
                print(f"Redis: {redis_url or _NO_REDIS}\nCtrl-C stops it.", flush=True)
            _sleep_until_stopped()


@app.command(epilog="Example: scorelog worker --redis redis://localhost:6379")
def worker(
    redis: RedisUrl = None,
    check: Annotated[bool, Option("--check", help="Only check this machine's workers.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a worker for each queue: folds, outside commands and long jobs."""
    if not redis:
        raise BadParameter("a worker needs the URL of Redis.", param_hint="--redis")
    from scorelog.cli.stack.running import worker_processes
    from scorelog.services.backend import on_server
    from scorelog.services.connection import without_password
    from scorelog.workers.worker import queues_unserved_here

    backend, shown = on_server(redis), without_password(redis)
    line = json.dumps({"redis": shown}) if as_json else f"Working for {shown}"
    if check:
        if unserved := queues_unserved_here(backend):
            raise Unavailable(f"No worker on this machine serves {', '.join(unserved)}.")
        print(line)
        return
    with suppress(KeyboardInterrupt), worker_processes(redis, 1):
        print(line, flush=True)
        _sleep_until_stopped()


_NO_REDIS = "none, so no outside jobs: neither redis-server nor valkey-server is on PATH"


def _hold(folder: DataFolder, seconds: float) -> bool:
    """The Redis of a service that was just killed needs a moment to follow it."""
    deadline = time.monotonic() + seconds
    while not folder.try_to_hold():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.05)
    return True


def _sleep_until_stopped() -> None:
    # A signal may land on another thread, and is then only handled when this one next wakes.
    while True:
        time.sleep(0.2)
