"""Child processes that are restarted when they die, and that never outlive this one."""

import logging
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

RESTART_SECONDS = 1
GRACE_SECONDS = 4

log = logging.getLogger(__name__)


@dataclass
class _Child:
    name: str
    command: Sequence[str]
    options: dict[str, Any]
    process: "subprocess.Popen[bytes]"
    started: float


class Supervisor:
    def __init__(self) -> None:
        # If this process is killed outright its pipe closes, and the shell kills the group.
        # The group also keeps a terminal's Ctrl-C from the children, which stop in order.
        self._lifeline = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"], stdin=subprocess.PIPE, process_group=0
        )
        self._children: list[_Child] = []
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="supervisor", daemon=True)

    def __enter__(self) -> Self:
        return self

    def start(self, name: str, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        options |= {"stdin": subprocess.DEVNULL, "process_group": self._lifeline.pid}
        process = subprocess.Popen(command, **options)
        self._children.append(_Child(name, command, options, process, time.monotonic()))
        return process

    def keep_alive(self) -> None:
        self._watcher.start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._watcher.is_alive():
            self._watcher.join()
        processes = [child.process for child in self._children]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        while any(process.poll() is None for process in processes) and time.monotonic() < deadline:
            time.sleep(0.01)
        for process in processes:
            process.kill()
            process.wait()
        self._lifeline.communicate()

    def _watch(self) -> None:
        while not self._stopping.wait(0.1):
            for child in self._children:
                status = child.process.poll()
                if status is not None and time.monotonic() > child.started + RESTART_SECONDS:
                    log.warning("%s ended with status %s. Starting it again.", child.name, status)
                    child.started = time.monotonic()
                    try:
                        child.process = subprocess.Popen(child.command, **child.options)
                    except OSError as error:
                        log.error("%s cannot be started: %s", child.name, error)
