"""The store with no Redis server: events are in a file, and all else is in fakeredis."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from redis import Redis

from scorelog.domain.errors import Unreadable
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store import disk, keys, lines
from scorelog.services.store.events import (
    FORMAT_RAISED,
    PAGE,
    Append,
    Deposed,
    EventStore,
    Outcome,
    Pointer,
    Receipt,
    Show,
    count_stored,
)
from scorelog.services.store.journal_index import Index, Line
from scorelog.services.store.lines import Outline
from scorelog.services.store.records import GENESIS, Record

SERVES_WELL = {"events": 500_000, "games": 5_000}
"""Past these, the one process that does everything nears 300 MB."""

log = logging.getLogger(__name__)


def load_journal(path: Path, append: Callable[[Sequence[Append]], list[Outcome]]) -> int:
    """Append what the journal holds to another store, which is safe to repeat. Returns its size."""
    heads: dict[str, Record] = {}
    for _, text, where in _lines_of(path):
        with _advising():
            found = lines.read_append(text, where)
            # A damaged hash stops its own game when that is folded, and not the whole store.
            if head := heads.get(found.stream):
                found = found._replace(previous=head.hash)
            _require_stored(append([found])[0], where)
        heads[found.stream] = found.records[-1]
    return path.stat().st_size


def _index_of(path: Path) -> Index:
    index = Index(path)
    with _advising():
        for start, text, where in _lines_of(path):
            outline = lines.read_outline(text, where)
            if _require_stored(index.outcome_of(outline, None), where):
                outline = outline._replace(cursor=index.cursor_for(outline.cursor))
                index.add(Line(outline, start, len(text)))
    return index


def _lines_of(path: Path) -> Iterator[tuple[int, bytes, str]]:
    """Yield each append's place in the file, its line, and the words for where that is."""
    _mend_tail(path)
    with path.open("rb") as file:
        start = 0
        for number, text in enumerate(file, 1):
            if number == 1:
                lines.read_header(text, str(path))
            else:
                yield start, text, f"{path}, line {number}"
            start += len(text)


def _require_stored(outcome: Outcome, where: str) -> bool:
    """Return False for a line that repeats an earlier one."""
    if outcome == "conflict":
        detail = f"{where} does not follow from the events before it."
        raise Unreadable(detail, code="line_does_not_follow", where=where)
    return outcome == "stored"


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        advice = "A backup has the same lines: copy the damaged or lost one back by hand."
        raise error.reworded(f"{error} {advice}" if "line" in error.code else str(error)) from None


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
    """Nothing is visible before it is on disk. Only this process may use `redis`."""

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
        self._index, self._size = _index_of(path), path.stat().st_size
        self._write_header()
        self._mark(list(self._index.streams))

    @property
    def size(self) -> int:
        """How many bytes of the file hold what is stored."""
        with self._lock:
            return self._size

    def count_events(self) -> int:
        return self._index.events

    def outgrown(self) -> list[str]:
        sizes = {"events": self._index.events, "games": len(self._index.streams)}
        advice = "Install redis-server or valkey-server, and it moves there at the next start."
        return [
            f"The journal holds {sizes[what]:,} {what}, and serves up to {most:,} well. {advice}"
            for what, most in SERVES_WELL.items()
            if sizes[what] > most
        ]

    def require_writable(self) -> None:
        """After a write has failed, only one as large shows that the next will not."""
        with self._lock:
            if size := self._refused:
                self._write(bytes(size))
                self._size -= size
                os.ftruncate(self._file, self._size)

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        """The file is written anew, and takes the old one's place in one step."""
        partial = self._path.with_suffix(".partial")
        with self._lock, disk.writing_to(partial):
            try:
                self._copy_with(stream, sound, partial)
                partial.replace(self._path)
            finally:
                partial.unlink(missing_ok=True)
            os.close(self._file)
            self._file, self._size = os.open(self._path, os.O_RDWR), self._path.stat().st_size
            self._index = _index_of(self._path)
            self.restate()
            self._mark([stream])
            disk.sync_folder(self._path.parent)

    def _copy_with(self, stream: str, sound: Sequence[Record], copy: Path) -> None:
        by_version = {record.version: record for record in sound}
        copy.touch(0o600)
        with self._path.open("rb") as old, copy.open("wb") as new:
            new.write(next(old))
            previous = GENESIS
            for text in old:
                if (append := lines.read_append(text, str(self._path))).stream == stream:
                    records = [by_version.get(r.version, r) for r in append.records]
                    text = lines.append_line(append._replace(previous=previous, records=records))
                    previous = records[-1].hash
                new.write(text)
            new.flush()
            disk.sync(new.fileno())

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        return self._append(appends, lease, in_order=False)

    def append_in_order(self, appends: Sequence[Append], lease: str = "") -> int:
        return len(self._append(appends, lease, in_order=True))

    def _append(self, appends: Sequence[Append], lease: str, in_order: bool) -> list[Outcome]:
        """In order, the outcomes end before the first append that is not stored."""
        outcomes: list[Outcome] = []
        with self._lock:
            if lease and self._redis.get(keys.HOLDER) != lease.encode():
                raise Deposed
            try:
                for some in _independent(appends):
                    found = [self._index.outcome_of(Outline.of(it), it.previous) for it in some]
                    taken = found[: count_stored(found)] if in_order else found
                    self._store(_stored(some, taken))
                    outcomes += taken
                    if taken != found:
                        break
            finally:  # What was stored before the disk failed needs its views too.
                stored = _stored(appends, outcomes)
                self._mark([it.stream for it in stored], [it.show for it in stored if it.show])
        return outcomes

    def _store(self, appends: Sequence[Append]) -> None:
        """They share one sync."""
        index, cursor = self._index, None
        new: list[tuple[Outline, bytes]] = []
        for append in appends:
            cursor = index.cursor_for(append.cursor, after=cursor)
            placed = append._replace(cursor=cursor)
            new.append((Outline.of(placed), lines.append_line(placed)))
        start = self._size
        if new:
            self._write(b"".join(text for _, text in new))
        for outline, text in new:
            index.add(Line(outline, start, len(text)))
            start += len(text)

    def _mark(self, streams: Sequence[str], shows: Sequence[Show] = ()) -> None:
        """`commit.lua` reads these lengths in place of the streams."""
        if streams:
            lengths = {stream: self._index.version(stream) for stream in streams}
            marking = self._redis.pipeline().scard(keys.UNFOLDED).sadd(keys.UNFOLDED, *lengths)
            marking.hset(keys.LENGTHS, mapping=lengths)
            for show in shows:
                show(marking)
            if not marking.execute()[0] and (not shows or self.count_unfolded()):
                self._wake()

    def receipts(self, asked: Sequence[tuple[str, str, bool]]) -> list[Receipt | None]:
        return [self._index.receipt(stream, id, opening=opens) for stream, id, opens in asked]

    def version(self, stream: str) -> int:
        return self._index.version(stream)

    def read(self, stream: str, first: int = 1, last: int | None = None) -> Iterator[Record]:
        return self._index.read(stream, first, self.version(stream) if last is None else last)

    def read_ranges(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[Record]]:
        return [list(self.read(*wanted)) for wanted in ranges]

    def read_tails(self, firsts: Mapping[str, int]) -> list[Iterator[Record]]:
        return [self.read(stream, first) for stream, first in firsts.items()]

    def feed(self, start: str = "-", end: str = "+", count: int = PAGE) -> list[Pointer]:
        return self._index.pointers(start, end, count)

    def feed_head(self) -> str:
        return self._index.head

    def count_appends(self) -> int:
        return len(self._index.feed)

    def streams(self, prefix: str = "") -> list[str]:
        return sorted(stream for stream in list(self._index.streams) if stream.startswith(prefix))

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


def _stored(appends: Sequence[Append], outcomes: Sequence[Outcome]) -> list[Append]:
    return [it for it, outcome in zip(appends, outcomes, strict=False) if outcome == "stored"]


def _independent(appends: Sequence[Append]) -> Iterator[Sequence[Append]]:
    """Split a batch wherever an append's outcome depends on one before it."""
    start, seen = 0, set[tuple[str, str]]()
    for at, append in enumerate(appends):
        own = {("stream", append.stream), ("command", append.command_id)}
        if not seen.isdisjoint(own):
            yield appends[start:at]
            start, seen = at, set()
        seen |= own
    yield appends[start:]
