"""Where the events live: in a private Redis server if one can be found, else in a journal."""

import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from redis import RedisError

from scorelog.cli.stack.folder import DataFolder
from scorelog.cli.stack.supervisor import Supervisor
from scorelog.domain.errors import Unavailable
from scorelog.services import backend
from scorelog.services.store import followers
from scorelog.services.store.connection import connect
from scorelog.services.store.journal import load_journal, sync_folder

# The system refuses a longer path for a socket.
LONGEST_SOCKET_PATH = 100


def open_storage(folder: DataFolder, exits: ExitStack) -> tuple[backend.Backend, str | None]:
    """The backend, and its Redis URL if other processes can reach it."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program:
        url = _start_server(program, folder, exits)
        served = backend.on_server(url)
        served.roster.clear()
        _take_over_journal(folder, served)
        return served, url
    if any(folder.redis.glob("appendonly*")) and not folder.journal.exists():
        raise Unavailable(
            f"The games in {folder.path} were stored by a Redis server, and neither redis-server "
            "nor valkey-server is on PATH. Install one, or choose another folder with --data.",
            code="redis_missing",
            folder=str(folder.path),
        )
    return backend.in_process(folder.journal), None


def _start_server(program: str, folder: DataFolder, exits: ExitStack) -> str:
    folder.redis.mkdir(exist_ok=True)
    socket, log = folder.path / "redis.sock", folder.redis / "log"
    if len(bytes(socket)) > LONGEST_SOCKET_PATH:
        socket = Path(exits.enter_context(tempfile.TemporaryDirectory())) / socket.name
    settings = {
        "port": "0",
        "unixsocket": str(socket),
        "unixsocketperm": "600",
        "dir": str(folder.redis),
        "logfile": str(log),
        "loglevel": "warning",
        "appendonly": "yes",
        "appendfsync": "always",
        "save": "",
        "maxmemory-policy": "noeviction",
    }
    command = [
        program,
        *(word for name, value in settings.items() for word in (f"--{name}", value)),
    ]
    supervisor = exits.enter_context(Supervisor())
    # The server shares the lock, so that no second one can ever start on its files.
    server = supervisor.start("Redis", command, pass_fds=[folder.lock], stdout=subprocess.DEVNULL)
    url = f"unix://{quote(str(socket))}"
    while not _answers(url):
        if server.poll() is not None:
            last_words = log.read_text().strip().splitlines()[-1] if log.exists() else ""
            raise Unavailable(
                f"{program} did not start; Redis 7 or newer is needed. {last_words}",
                code="redis_not_started",
                cause=last_words,
            )
        time.sleep(0.01)
    supervisor.keep_alive()
    return url


def _answers(url: str) -> bool:
    try:
        with connect(url) as redis:
            return bool(redis.ping())
    except RedisError:
        return False


def _take_over_journal(folder: DataFolder, served: backend.Backend) -> None:
    """The journal stays the truth until it is renamed, so a crash here loses nothing."""
    if folder.journal.exists():
        load_journal(folder.journal, served.store.append)
        served.followers.load(folder.path / followers.FILE_NAME)
        folder.journal.rename(folder.path / "journal.moved-to-redis.jsonl")
        sync_folder(folder.path)
