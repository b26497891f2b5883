"""Durability with no Redis server: the store lives in memory, and a file is written ahead of it."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from redis import Redis

from scorelog.domain.errors import Unreadable
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store import disk, lines
from scorelog.services.store.events import FORMAT_RAISED, Append, EventStore, Outcome, position_of
from scorelog.services.store.records import GENESIS, Record

log = logging.getLogger(__name__)


def load_journal(path: Path, append: Callable[[Sequence[Append]], list[Outcome]]) -> int:
    """Append what the journal holds, which is safe to repeat. Returns its size."""
    _mend_tail(path)
    heads: dict[str, Record] = {}
    with path.open("rb") as file:
        for number, text in enumerate(file, 1):
            if number == 1:
                lines.read_header(text, str(path))
                continue
            where = f"{path}, line {number}"
            try:
                found = lines.read_append(text, where)
                # A damaged hash stops its own game when that is folded, and not the whole store.
                if head := heads.get(found.stream):
                    found = found._replace(previous=head.hash)
                if append([found]) == ["conflict"]:
                    detail = f"{where} does not follow from the events before it."
                    raise Unreadable(detail, code="line_does_not_follow", where=where)
            except Unreadable as error:
                advice = "A backup has the same lines: copy the damaged or lost one back by hand."
                raise error.reworded(f"{error} {advice}") from None
            heads[found.stream] = found.records[-1]
        return file.tell()


def _mend_tail(path: Path) -> None:
    """A crash can leave half a line, or NULs. A line that lacks only its end is kept."""
    data = path.read_bytes()
    start = data.rfind(b"\n", 0, len(data.rstrip(b"\0")) - 1) + 1
    last = data[start:]
    if not last or (last.endswith(b"\n") and b"\0" not in last):
        return
    whole = lines.whole_line_in(last)
    if cut := last.removeprefix(whole[:-1]).removeprefix(whole[-1:]):
        disk.keep_tail(path, len(data) - len(cut), beside=path)
    with disk.writing_to(path), path.open("r+b") as file:
        file.seek(start)
        file.write(whole)
        file.truncate()
        disk.sync(file.fileno())


class JournaledStore(EventStore):
    """Nothing is visible before it is on disk. Only this process may write to `redis`."""

    def __init__(
        self, redis: Redis, wake: Callable[[], None], path: Path, plugins: Plugins = INSTALLED
    ) -> None:
        super().__init__(redis, wake, plugins=plugins)
        self._lock = threading.Lock()
        self._path = path
        self._refused = 0
        """How many bytes the latest write had, if it failed."""
        with disk.writing_to(path):
            self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
            os.fchmod(self._file, 0o600)
        self._size = load_journal(path, super().append)
        self._write_header()

    def require_writable(self) -> None:
        """After a write has failed, only one as large shows that the next will not."""
        with self._lock:
            if size := self._refused:
                self._write(bytes(size))
                self._size -= size
                os.ftruncate(self._file, self._size)

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        """The file is written anew, and takes the old one's place before memory changes."""
        by_version = {record.version: record for record in sound}
        partial = self._path.with_suffix(".partial")
        with self._lock, disk.writing_to(partial):
            partial.touch(0o600)
            with self._path.open("rb") as old, partial.open("wb") as new:
                new.write(next(old))
                previous = GENESIS
                for text in old:
                    if (append := lines.read_append(text, str(self._path))).stream == stream:
                        records = [by_version.get(r.version, r) for r in append.records]
                        text = lines.append_line(
                            append._replace(previous=previous, records=records)
                        )
                        previous = records[-1].hash
                    new.write(text)
                new.flush()
                disk.sync(new.fileno())
            partial.replace(self._path)
            os.close(self._file)
            self._file, self._size = os.open(self._path, os.O_RDWR), self._path.stat().st_size
            disk.sync_folder(self._path.parent)
            super().put_back(stream, sound)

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

    def _write_header(self) -> None:
        """That of an earlier format has the same length, and is overwritten."""
        header = lines.header("journal")
        if not self._size:
            self._write(header)
            disk.sync_folder(self._path.parent)
        elif os.pread(self._file, len(header), 0) != header:
            with disk.writing_to(self._path):
                os.pwrite(self._file, header.rstrip(), 0)
                disk.sync(self._file)
            log.warning(FORMAT_RAISED)

    def _write(self, text: bytes) -> None:
        """All of it is on disk afterwards, or none."""
        with disk.writing_to(self._path):
            try:
                self._refused, written = len(text), 0
                while written < len(text):
                    written += os.pwrite(self._file, text[written:], self._size + written)
                disk.sync(self._file)
            except OSError:
                os.ftruncate(self._file, self._size)
                raise
        self._refused, self._size = 0, self._size + len(text)
