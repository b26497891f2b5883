"""The store with no Redis server: events are in a file, and all else is in fakeredis."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from redis import Redis

from scorelog.services.base import disk, keys
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.store import lines
from scorelog.services.store.event_store import (
    FORMAT_RAISED,
    PAGE,
    Append,
    Deposed,
    EventStore,
    Outcome,
    Pointer,
    Rewrite,
    Show,
    StoredCommand,
    count_stored,
)
from scorelog.services.store.journal.index import Index, Line
from scorelog.services.store.journal.reading import index_of
from scorelog.services.store.lines import Outline
from scorelog.services.store.marks import Marks
from scorelog.services.store.records import GENESIS, Record

SERVES_WELL = {"events": 500_000, "games": 5_000}
"""Past these, the one process that does everything nears 300 MB."""

log = logging.getLogger(__name__)


class JournaledStore(EventStore):
    """The event store in one file, for one process. Nothing is visible before it is on disk."""

    def __init__(
        self, redis: Redis, wake: Callable[[], None], path: Path, plugins: Plugins = INSTALLED
    ) -> None:
        self.plugins, self.marks = plugins, Marks(redis, wake)
        self._redis: Any = redis
        self._lock = threading.Lock()
        self._path = path
        self._refused = 0
        """How many bytes the latest write had, if it failed."""
        with disk.writing_to(path):
            self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
            os.fchmod(self._file, 0o600)
        self._index, self._size = index_of(path), path.stat().st_size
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

    def prepare(self) -> bool:
        """Say that the store is new, as it is to `redis`, which has none of its views yet."""
        return True

    def await_replicas(self) -> None:
        """Return at once, since a journal has no replicas."""

    def require_writable(self) -> None:
        """Try a write as large as the one that failed, since no other shows that there is room."""
        with self._lock:
            if size := self._refused:
                self._write(bytes(size))
                self._size -= size
                os.ftruncate(self._file, self._size)

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        with self._lock:
            self._rewrite({stream: {record.version: record for record in sound}})
            self.marks.restate()
            self._mark([stream])

    def rewrite(self, rewrites: Sequence[Rewrite]) -> None:
        with self._lock:
            changed, endings = {}, []
            for stream, was, records, complete in rewrites:
                first, *later = self.read(stream, len(records))
                if first.hash == was:
                    rewritten, ending = complete(later)
                    changed[stream] = {record.version: record for record in (*records, *rewritten)}
                    endings.append(ending)
            if changed:
                self._rewrite(changed, endings)
                self._mark(list(changed))

    def _rewrite(
        self, changed: Mapping[str, Mapping[int, Record]], more: Sequence[Append] = ()
    ) -> None:
        """Write the file anew with these events in it and some more appends, and open it again."""
        placed: list[Line] = []
        heads: dict[str, bytes] = {}

        def write(outline: Outline, text: bytes) -> None:
            placed.append(Line(outline, new.tell(), len(text)))
            new.write(text)

        try:
            with disk.replacing(self._path) as new:
                new.write(lines.header("journal"))
                for outline, start, length in self._index.lines():
                    text, stream = os.pread(self._file, length, start), outline.stream
                    if stream in changed:
                        append = lines.read_append(text, str(self._path))
                        records = [changed[stream].get(it.version, it) for it in append.records]
                        append = append._replace(
                            previous=heads.get(stream, GENESIS), records=records
                        )
                        heads[stream], text = records[-1].hash, lines.append_line(append)
                        outline = outline._replace(hash=heads[stream])
                    write(outline, text)
                for append in more:
                    append = append._replace(
                        cursor=self._index.cursor_for("*", placed[-1].outline.cursor)
                    )
                    write(Outline.of(append), lines.append_line(append))
        finally:  # It may have been replaced, even if the last sync failed.
            if not os.path.samestat(os.fstat(self._file), self._path.stat()):
                os.close(self._file)
                self._file, self._size = os.open(self._path, os.O_RDWR), self._path.stat().st_size
                self._index = Index(self._path, placed)

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        return self._append(appends, lease, in_order=False)

    def append_in_order(self, appends: Sequence[Append], lease: str = "") -> int:
        return len(self._append(appends, lease, in_order=True))

    def _append(self, appends: Sequence[Append], lease: str, in_order: bool) -> list[Outcome]:
        """Store appends. In order, the outcomes end before the first that is not stored."""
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
        """Write appends to the file with one sync, and index them."""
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
        """Mark streams for the workers, with the lengths that `commit.lua` reads in their place."""
        if streams:
            lengths = {stream: self._index.version(stream) for stream in streams}
            marking = self._redis.pipeline().scard(keys.UNFOLDED).sadd(keys.UNFOLDED, *lengths)
            marking.hset(keys.LENGTHS, mapping=lengths)
            for show in shows:
                show(marking)
            if not marking.execute()[0] and (not shows or self.marks.count_unfolded()):
                self.marks.wake()

    def stored_commands(self, asked: Sequence[tuple[str, str, bool]]) -> list[StoredCommand | None]:
        return [
            self._index.stored_command(stream, id, opening=opens) for stream, id, opens in asked
        ]

    def version(self, stream: str) -> int:
        return self._index.version(stream)

    def versions(self, streams: Sequence[str]) -> list[int]:
        """Wait for an append that is under way, so that each version is already marked."""
        with self._lock:
            return list(map(self.version, streams))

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
        """Write the first line. An earlier format's has the same length, and is overwritten."""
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
        """Put all of the text on disk, or none of it."""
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
