"""Where each event lies in a journal, so that none is read before it is asked for."""

import os
import time
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from more_itertools import flatten

from scorelog.services.base import keys
from scorelog.services.store import lines
from scorelog.services.store.event_store import Outcome, Pointer, StoredCommand, position_of
from scorelog.services.store.lines import Outline
from scorelog.services.store.records import Record


class Line(NamedTuple):
    outline: Outline
    start: int
    length: int


class Index:
    """The places of a journal's appends. One thread adds to it at a time, while any may read."""

    def __init__(self, path: Path, known: Iterable[Line] = ()) -> None:
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file).atexit = False  # Threads read to the end.
        self.streams: dict[str, list[Line]] = {}
        self.feed: list[Pointer] = []
        self.events = 0
        self._commands: dict[tuple[str, str], StoredCommand] = {}
        for line in known:
            self.add(line)

    def outcome_of(self, new: Outline, previous: bytes | None) -> Outcome:
        """Make the checks of `append.lua`. With no `previous` hash, the version alone counts."""
        if known := self.stored_command(new.stream, new.command_id, opening=new.first == 1):
            return known
        head = self.streams[new.stream][-1].outline if new.stream in self.streams else None
        follows = not head or previous in (None, head.hash)
        return "stored" if follows and new.first == self.version(new.stream) + 1 else "conflict"

    def cursor_for(self, wanted: str, after: str | None = None) -> str:
        """Return an append's cursor. A restored one keeps its own unless the feed is past it."""
        milliseconds, sequence = head = position_of(after or self.head)
        if wanted not in ("*", "") and position_of(wanted) > head:
            return wanted
        now = time.time_ns() // 1_000_000
        return f"{now}-0" if now > milliseconds else f"{milliseconds}-{sequence + 1}"

    def add(self, line: Line) -> None:
        stream, command_id, fingerprint, cursor, first, last, _, restored = line.outline
        scope = keys.command_ids(stream, opening=first == 1)
        if stream in self.streams:
            self.streams[stream].append(line)
        else:
            self.streams[stream] = [line]
        self._commands[scope, command_id] = StoredCommand(fingerprint, last, stream)
        self.feed.append(Pointer(cursor, stream, first, last, command_id, restored))
        self.events += last - first + 1

    def lines(self) -> list[Line]:
        return sorted(flatten(self.streams.values()), key=lambda line: line.start)

    @property
    def head(self) -> str:
        return self.feed[-1].cursor if self.feed else "0-0"

    def stored_command(
        self, stream: str, command_id: str, *, opening: bool
    ) -> StoredCommand | None:
        return self._commands.get((keys.command_ids(stream, opening=opening), command_id))

    def version(self, stream: str) -> int:
        return self.streams[stream][-1].outline.last if stream in self.streams else 0

    def read(self, stream: str, first: int, last: int) -> Iterator[Record]:
        found = self.streams.get(stream, [])
        for at in range(bisect_left(found, first, key=lambda line: line.outline.last), len(found)):
            outline, start, length = found[at]
            if outline.first > last:
                return
            yield from lines.records_in(os.pread(self._file, length, start), first, last)

    def pointers(self, start: str, end: str, count: int) -> list[Pointer]:
        """Read the feed, between bounds like those of Redis's XRANGE."""
        first = 0 if start == "-" else self._place(start, after=start[0] == "(")
        stop = len(self.feed) if end == "+" else self._place(end, after=end[0] != "(")
        return self.feed[first : min(stop, first + count)]

    def _place(self, bound: str, after: bool) -> int:
        find, position = bisect_right if after else bisect_left, position_of(bound.lstrip("("))
        return find(self.feed, position, key=lambda pointer: position_of(pointer.cursor))
