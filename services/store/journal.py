"""Durability with no Redis server: the store lives in memory, and a file is written ahead of it."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from redis import Redis

from scorelog.domain.errors import Unavailable, Unreadable
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store import lines
from scorelog.services.store.events import Append, EventStore, Outcome, position_of


def load_journal(path: Path, append: Callable[[Sequence[Append]], list[Outcome]]) -> int:
    """Append what the journal holds, which is safe to repeat. Returns the bytes that are whole.

    A last line with no line end was torn by a crash, and so was never acknowledged.
    """
    whole = 0
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            if not text.endswith(b"\n"):
                break
            where = f"{path}, line {number}"
            if number == 1:
                lines.read_header(text, str(path))
            elif append([lines.read_append(text, where)]) == ["conflict"]:
                raise Unreadable(
                    f"{where} does not follow from the events before it.",
                    code="line_does_not_follow",
                    where=where,
                )
            whole += len(text)
    return whole


class JournaledStore(EventStore):
    """Nothing is visible before it is on disk. Only this process may write to `redis`."""

    def __init__(
        self, redis: Redis, wake: Callable[[], None], path: Path, plugins: Plugins = INSTALLED
    ) -> None:
        super().__init__(redis, wake, plugins=plugins)
        self._lock = threading.Lock()
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self._size = load_journal(path, super().append)
        os.ftruncate(self._file, self._size)
        if not self._size:
            self._write(lines.header("journal"))
            sync_folder(path.parent)

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        with self._lock:
            return [self._append_one(append, lease) for append in appends]

    def _append_one(self, append: Append, lease: str) -> Outcome:
        [outcome] = super().append([append._replace(cursor="")], lease)
        if outcome == "stored":
            append = append._replace(cursor=self._cursor_for(append))
            self._write(lines.append_line(append))
            [outcome] = super().append([append])
        return outcome

    def _cursor_for(self, append: Append) -> str:
        milliseconds, sequence = head = position_of(self.feed_head())
        if append.cursor != "*" and position_of(append.cursor) > head:
            return append.cursor
        now = time.time_ns() // 1_000_000
        return f"{now}-0" if now > milliseconds else f"{milliseconds}-{sequence + 1}"

    def _write(self, text: bytes) -> None:
        try:
            written = 0
            while written < len(text):
                written += os.pwrite(self._file, text[written:], self._size + written)
            os.fsync(self._file)
        except OSError as error:
            os.ftruncate(self._file, self._size)
            raise Unavailable(
                f"The journal cannot be written: {error.strerror}.",
                code="disk_failed",
                cause=error.strerror,
            ) from error
        self._size += len(text)


def sync_folder(folder: Path) -> None:
    """A new or renamed file is only durable once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
