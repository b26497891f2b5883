"""The private Redis or Valkey server of a data folder."""

import math
import re
import shutil
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from redis import RedisError

from scorelog.cli.stack.append_only import AppendOnlyFiles
from scorelog.cli.stack.supervisor import Supervisor
from scorelog.domain.errors import Unavailable
from scorelog.services.base import disk
from scorelog.services.base.connection import NEEDED, OLDEST_REDIS, connect
from scorelog.services.base.pacing import wait_until

COMPACT = {
    "stream-node-max-bytes": "768",
    "hash-max-listpack-value": "512",
    "zset-max-listpack-entries": "512",
    "zset-max-listpack-value": "128",
}
"""Most games are a result of two events, for which Redis would set 4 KB aside."""


class Search(NamedTuple):
    program: str | None
    too_old: str | None
    """What was passed over, as a sentence."""


def find_server() -> Search:
    too_old = None
    for program in filter(None, map(shutil.which, ("redis-server", "valkey-server"))):
        said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
        found = re.search(r"v=((\d+)[\d.]*)", said.stdout)
        if not found or int(found[2]) >= OLDEST_REDIS:
            return Search(program, None)
        too_old = f"{program} is Redis {found[1]}, and {NEEDED}."
    return Search(None, too_old)


def start_server(
    program: str, folder: Path, socket: Path, supervisor: Supervisor, **options: Any
) -> str:
    """Return its URL, once it answers. From then on it is started again whenever it ends."""
    files, log = AppendOnlyFiles(folder, program), folder / "log"
    settings = {
        "port": "0",
        "unixsocket": str(socket),
        "unixsocketperm": "600",
        "dir": str(folder),
        "logfile": str(log),
        "loglevel": "warning",
        "appendonly": "yes",
        "appendfsync": "always",
        # Redis 7, Redis 8 and Valkey read each other's commands, but not each other's snapshots.
        "aof-use-rdb-preamble": "no",
        "save": "",
        "maxmemory-policy": "noeviction",
        **COMPACT,
    }
    command = [program, *(word for name in settings for word in (f"--{name}", settings[name]))]
    options |= {"stdout": subprocess.DEVNULL, "umask": 0o077}
    logged = log.stat().st_size if log.exists() else 0
    server = supervisor.start("Redis", command, prepare=partial(_prepare, files), **options)
    url = f"unix://{quote(str(socket))}"
    while not _answers(url):
        if server.poll() is not None:
            disk.require_room(folder)
            said = log.read_bytes()[logged:].decode(errors="replace") if log.exists() else ""
            raise _not_started(program, files, said)
        time.sleep(0.01)
    supervisor.keep_alive()
    if files.begin_with_a_snapshot():
        _rewrite(url)
    return url


def _prepare(files: AppendOnlyFiles) -> None:
    files.make_private()
    disk.require_room(files.folder)
    files.mend_tail()


def _answers(url: str) -> bool:
    with suppress(RedisError), connect(url) as redis:
        return bool(redis.ping())
    return False


def _rewrite(url: str) -> None:
    """Have the files rewritten. If that fails the old ones stay, and the next start tries again."""
    redis: Any
    with suppress(RedisError), connect(url) as redis:
        redis.bgrewriteaof()
        wait_until(lambda: not redis.info("persistence")["aof_rewrite_in_progress"], math.inf)


def _not_started(program: str, files: AppendOnlyFiles, log: str) -> Unavailable:
    cause = (log.strip().splitlines() or [""])[-1].partition(" # ")[2]
    if re.search(r"RDB format version|Wrong signature|Unknown command", log):
        detail = (
            f"{program} cannot read {files.folder}, which another kind or version of server wrote. "
            "Run any scorelog command on this folder with that server first on PATH. That rewrites "
            "the files for every server. Or export there, and restore into a new folder."
        )
    elif "append only file" in log:
        detail = (
            f"The append-only files in {files.folder} are damaged before their end. Restore a "
            "backup into a new folder. Or, to give up all that follows the damage, copy the folder "
            f"and then run: {files.command_to_cut()}"
        )
    else:
        detail = f"{program} did not start. {cause}"
    return Unavailable(detail.strip(), code="redis_not_started", cause=cause)
