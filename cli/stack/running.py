"""Everything at once, for as long as a `with` block lasts."""

import logging
import math
import os
import resource
import socket
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from redis import RedisError

from scorelog.cli.showing import layouts_of
from scorelog.cli.stack.folder import SIGNING_KEY, DataFolder
from scorelog.cli.stack.storage import Storage, open_storage
from scorelog.cli.stack.supervisor import Supervisor
from scorelog.cli.stack.webhooks import sending_to
from scorelog.domain.errors import NotFound, Unavailable
from scorelog.services.api.operations.risks import risks_of
from scorelog.services.api.operations.status import status_of
from scorelog.services.backend import Backend, on_server
from scorelog.services.base import limits
from scorelog.services.base.connection import ignored_in
from scorelog.services.base.garbage import collect_seldom, give_memory_back
from scorelog.services.base.pacing import wait_until
from scorelog.services.base.plugins import INSTALLED
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.services.jobs.computers import computers_of
from scorelog.services.projections.across.rebuilding import retry_stuck_games
from scorelog.services.projections.saving import projections_saved
from scorelog.services.tables.rows import tables_of
from scorelog.services.verification.signatures import SigningKey
from scorelog.services.webhooks.endpoints import Endpoint

if TYPE_CHECKING:
    from scorelog.services.api.serving.service import Service

CATCH_UP_SECONDS = 10


class Stack(NamedTuple):
    url: str
    redis_url: str | None
    backend: Backend


@contextmanager
def running(
    folder: DataFolder,
    redis_url: str | None,
    host: str = "127.0.0.1",
    port: int = 0,
    workers: int = 1,
    *,
    token: str | None = None,
    in_threads: bool = False,
    origins: Sequence[str] = (),
    signing_key: SigningKey | None = None,
    storage: Storage | None = None,
    private: bool = False,
    public_url: str | None = None,
    webhooks: Sequence[Endpoint] = (),
) -> Iterator[Stack]:
    """Run the store, the workers and the API. `storage` is the folder's, if it is open already."""
    check_plugins()
    with ExitStack() as exits:
        listener = exits.enter_context(_listen(host, port))
        if redis_url:
            backend = on_given_server(redis_url)
        else:
            backend, redis_url = storage or open_storage(folder, exits)
        if backend.in_process and workers:
            exits.enter_context(projections_saved(backend, folder.journal))
        if workers:
            with suppress(RedisError):  # The sweeper does it too, but not before the first reader.
                retry_stuck_games(backend)
        if redis_url and not in_threads:
            exits.enter_context(worker_processes(redis_url, workers, backend.disk))
        elif workers:
            from scorelog.workers.worker import work_in_threads

            work_in_threads(backend)
            # The threads end with the process, and would report that Redis went first.
            exits.callback(logging.disable)
        exits.enter_context(sending_to(webhooks, backend, redis_url))
        if workers:
            _await_projections(backend)
        # Imported here, so that the workers start meanwhile.
        from scorelog.services.api.serving.service import Service

        exits.enter_context(
            _api(Service(backend, token, origins, signing_key, private, public_url), listener)
        )
        yield Stack(_url_of(listener), redis_url, backend)


@contextmanager
def for_one_command(
    folder: DataFolder, redis_url: str | None, long_work: bool, storage: Storage | None = None
) -> Iterator[str]:
    """Run a stack for one command: in threads, which start sooner, unless the work is long.

    A Redis that has workers gets no more: these could be given anyone's job, and then be stopped.
    """
    staffed = redis_url and all(q.workers for q in status_of(on_server(redis_url)).queues.values())
    in_threads = not (long_work or redis_url)
    workers = 0 if staffed else 1
    key = given_signing_key(os.environ.get(SIGNING_KEY)) or _folders_key(folder, redis_url)
    with running(
        folder, redis_url, workers=workers, in_threads=in_threads, signing_key=key, storage=storage
    ) as stack:
        # A replay that starts by itself would otherwise be cut off by the end of every command.
        backend = stack.backend
        wait_until(lambda: not _needs_replay(backend), 30)
        while _needs_replay(backend) and backend.projections.generations.building():
            time.sleep(0.05)
        wait_until(lambda: not backend.membership.read().unfinished, 60)  # Likewise an erasure.
        yield stack.url


def _folders_key(folder: DataFolder, redis_url: str | None) -> SigningKey | None:
    """Return the folder's key, unless a service on that Redis signs with another."""
    processes = on_server(redis_url).roster.processes() if redis_url else []
    if not (in_use := {process.signs_with for process in processes} - {None}):
        return folder.kept_signing_key()
    key = folder.kept_signing_key() if folder.signing_key.exists() else None
    return key if key and key.verifier.label in in_use else None


def given_signing_key(file: str | Path | None) -> SigningKey | None:
    """Read a key's file. Its name is never shown, since the key may have been given instead."""
    where = f"The file that --signing-key or {SIGNING_KEY} names"
    try:
        return SigningKey.parse(Path(file).read_text(errors="replace"), where) if file else None
    except OSError as error:
        detail = f"{where} cannot be read: {error.strerror}."
        raise NotFound(detail, code="file_unreadable", cause=error.strerror) from None


def check_plugins() -> None:
    """Import all that workers need, so that a broken plug-in stops the start and not each child."""
    _ = INSTALLED.kinds, INSTALLED.projections
    for parts_of in (jobs_of, computers_of, layouts_of, tables_of):
        parts_of(INSTALLED)


def on_given_server(redis_url: str) -> Backend:
    backend = on_server(redis_url)
    for risk in ignored_in(redis_url) + risks_of(backend.redis):
        logging.warning(risk)
    return backend


@contextmanager
def worker_processes(redis_url: str, count: int, disk: Path | None = None) -> Iterator[None]:
    """Run `count` worker processes for each queue. `disk` is the folder of a private Redis."""
    environment = os.environ | {"SCORELOG_REDIS_URL": redis_url}
    folder = [str(disk)] if disk else []
    with Supervisor() as supervisor:
        if count:
            command = [sys.executable, "-P", "-m", "scorelog.workers.parent", str(count), *folder]
            supervisor.start(
                "The workers' parent", command, env=environment, stdout=subprocess.DEVNULL
            )
        supervisor.keep_alive()
        yield


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {cause}. See --port, --host.",
            code="cannot_listen",
            host=host,
            port=port,
        ) from None


def _allow_many_connections() -> None:
    """Raise the limit of open files, which a shell sets far below that of live viewers."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * limits.LIVE_CONNECTIONS
    if 0 < soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 < hard < wanted else wanted, hard))


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _needs_replay(backend: Backend) -> bool:
    return backend.projections.need_replay(backend.roster.newest_games())


def _await_projections(backend: Backend) -> None:
    """Wait until views hold what was stored before the last stop, unless folding stalls."""
    count = backend.store.marks.count_unfolded
    while left := count():
        if not wait_until(lambda: count() < left, CATCH_UP_SECONDS):
            return
    wait_until(lambda: not _needs_replay(backend), CATCH_UP_SECONDS)


@contextmanager
def _api(service: "Service", listener: socket.socket) -> Iterator[None]:
    import uvicorn

    from scorelog.services.api.app import create_app

    _allow_many_connections()
    # FastAPI silences this around its own parameters, which fails when two threads do it at once.
    warnings.filterwarnings("ignore", "The 'alias' attribute", module="pydantic")
    # A request changes threads a few dozen times, and waits this long at each while the pool works.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        create_app(service),
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=3,
        ws="none",
    )
    collect_seldom()
    give_memory_back()
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener.dup()]], name="api", daemon=True)
    thread.start()
    wait_until(lambda: server.started or not thread.is_alive(), math.inf, every=0.005)
    if not server.started:
        raise Unavailable("The API did not start.", code="api_not_started")
    try:
        yield
    finally:
        service.changes.close()
        server.should_exit = True
        thread.join()
