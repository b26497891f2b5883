"""Child processes that are restarted when they die, and that never outlive this one."""

import atexit
import logging
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from scorelog.domain.errors import ScorelogError
from scorelog.services.base.pacing import wait_until

RESTART_SECONDS = 1
GRACE_SECONDS = 4

log = logging.getLogger(__name__)


@dataclass
class _Child:
    name: str
    launch: Callable[[], "subprocess.Popen[bytes]"]
    process: "subprocess.Popen[bytes]"
    started: float
    prepare: Callable[[], object]
    held_up_by: str = ""


@cache
def _group() -> int:
    """Return the process group of all children, which a shell kills when this process ends.

    There is one, so that no worker outlives Redis to complain of it. It also keeps a terminal's
    Ctrl-C from the children, which stop in order.
    """
    shell = subprocess.Popen(
        ["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=subprocess.PIPE, process_group=0
    )
    atexit.register(shell.communicate)
    return shell.pid


class Supervisor(AbstractContextManager["Supervisor"]):
    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="supervisor", daemon=True)

    def start(
        self,
        name: str,
        command: Sequence[str],
        *,
        prepare: Callable[[], object] = lambda: None,
        **options: Any,
    ) -> "subprocess.Popen[bytes]":
        """Start a child. `prepare` comes before each start, and while it raises there is none."""
        prepare()
        options |= {"stdin": subprocess.DEVNULL, "process_group": _group()}
        launch: Any = partial(subprocess.Popen, command, **options)
        self._children.append(child := _Child(name, launch, launch(), time.monotonic(), prepare))
        return child.process

    def keep_alive(self) -> None:
        self._watcher.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()
        processes = [child.process for child in self._children]
        for process in processes:
            process.terminate()
        wait_until(lambda: None not in [it.poll() for it in processes], GRACE_SECONDS, every=0.01)
        for process in processes:
            process.kill()
            process.wait()

    def _watch(self) -> None:
        while not self._stopping.wait(0.1):
            for child in self._children:
                status = child.process.poll()
                if status is not None and time.monotonic() > child.started + RESTART_SECONDS:
                    child.started = time.monotonic()
                    self._restart(child, status)

    def _restart(self, child: _Child, status: int) -> None:
        try:
            child.prepare()
            log.warning("%s ended with status %s. Starting it again.", child.name, status)
            child.process, child.held_up_by = child.launch(), ""
        except (OSError, ScorelogError) as error:
            if child.held_up_by != str(error):
                log.error("%s has ended, and cannot be started yet. %s", child.name, error)
            child.held_up_by = str(error)
