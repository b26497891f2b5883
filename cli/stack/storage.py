"""Where the events live: in a private Redis server if one can be found, else in a journal."""

import logging
import tempfile
from contextlib import ExitStack
from pathlib import Path

from scorelog.cli.stack.folder import DataFolder
from scorelog.cli.stack.redis_server import find_server, start_server
from scorelog.cli.stack.supervisor import Supervisor
from scorelog.domain.errors import Unavailable
from scorelog.services import backend
from scorelog.services.base.disk import sync_folder
from scorelog.services.projections import saving
from scorelog.services.store import followers
from scorelog.services.store.journal.reading import load_journal

# The system refuses a longer path for a socket.
LONGEST_SOCKET_PATH = 100

Storage = tuple[backend.Backend, str | None]
"""The backend, and its Redis URL if other processes can reach it."""

log = logging.getLogger(__name__)


def open_storage(folder: DataFolder, exits: ExitStack) -> Storage:
    program, too_old = find_server()
    if program:
        url = _start_server(program, folder, exits)
        served = backend.on_server(url, disk=folder.redis)
        served.roster.clear()
        _take_over_journal(folder, served)
        return served, url
    if any(folder.redis.glob("appendonly*")) and not folder.journal.exists():
        why = too_old or "Neither redis-server nor valkey-server is on PATH."
        raise Unavailable(
            f"The games in {folder.path} were stored by a Redis server. {why} "
            "Install one, or choose another folder with --data.",
            code="redis_too_old" if too_old else "redis_missing",
            folder=str(folder.path),
        )
    if too_old and not folder.journal.exists():
        log.warning("%s The games are kept in a journal instead.", too_old)
    return backend.in_process(folder.journal), None


def _start_server(program: str, folder: DataFolder, exits: ExitStack) -> str:
    socket = folder.path / "redis.sock"
    if len(bytes(socket)) > LONGEST_SOCKET_PATH:
        socket = Path(exits.enter_context(tempfile.TemporaryDirectory())) / socket.name
    supervisor = exits.enter_context(Supervisor())
    # The server shares the lock, so that no second one can ever start on its files.
    return start_server(program, folder.redis, socket, supervisor, pass_fds=[folder.lock])


def _take_over_journal(folder: DataFolder, served: backend.Backend) -> None:
    """Move a journal into Redis. It stays the truth until it is renamed, so no crash loses it."""
    if folder.journal.exists():
        load_journal(folder.journal, served.store.append)
        served.followers.load(folder.path / followers.FILE_NAME)
        folder.journal.rename(folder.path / "journal.moved-to-redis.jsonl")
        sync_folder(folder.path)
        (folder.path / saving.FILE_NAME).unlink(missing_ok=True)
