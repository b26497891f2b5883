"""The event store's contract, which Redis and the journal both keep."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from scorelog.services.base.plugins import Plugins
from scorelog.services.store.marks import Marks
from scorelog.services.store.records import FORMAT_VERSION, Record, kind_opened_by

PAGE = 2_000
FORMAT_RAISED = f"The store now has format {FORMAT_VERSION}, which earlier releases do not open."
Show = Callable[[Any], object]
"""Adds to a transaction the commit of a view that a game's writer has made."""


class Append(NamedTuple):
    """The events of one request, which are stored together or not at all."""

    stream: str
    command_id: str
    fingerprint: str
    previous: bytes
    """The hash of the event before the first of `records`."""
    records: Sequence[Record]
    cursor: str = "*"
    show: Show | None = None
    restored: bool = False
    """Whether it comes from a backup, and so is no news."""


class Rewrite(NamedTuple):
    """A stream's events as an erasure leaves them. Play may go on until they take its place."""

    stream: str
    was: bytes
    """The hash that the last of `records` had before."""
    records: Sequence[Record]
    complete: Callable[[Sequence[Record]], tuple[list[Record], Append]]
    """From all later events to their rewritten form, and the append that tells of the erasure."""


class StoredCommand(NamedTuple):
    """What a command id was first used for."""

    fingerprint: str
    version: int
    stream: str


class Pointer(NamedTuple):
    """An append, as the feed lists it."""

    cursor: str
    stream: str
    first: int
    last: int
    command_id: str
    restored: bool = False


Outcome = Literal["stored", "conflict"] | StoredCommand


class Deposed(BaseException):
    """Another worker has taken over the commands queue, and the job is that worker's now.

    It is no failure of the job, so like a cancellation it passes every `except Exception`.
    """


class EventStore(Protocol):
    """Streams of events, and the feed that lists every append. Any thread may use it."""

    plugins: Plugins
    """They bring the games whose events this process can decode."""
    marks: Marks

    def prepare(self) -> bool:
        """Record the format, refuse a newer one, and say whether the store is new."""

    def require_writable(self) -> None:
        """Raise unless a write would reach the disk now."""

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        """Store each append whole or not at all, and mark its stream. They share one sync.

        With the token of a `lease`, nothing is stored once another worker has taken the queue over.
        """

    def append_in_order(self, appends: Sequence[Append], lease: str = "") -> int:
        """Store appends up to the first that conflicts or repeats, and return how many that is."""

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        """Replace damaged or lost events with their true bytes, and restate the stream."""

    def rewrite(self, rewrites: Sequence[Rewrite]) -> None:
        """Replace each stream and append to it in one step, unless it was rewritten meanwhile."""

    def await_replicas(self) -> None:
        """Return once enough replicas have all that is stored now, if any are asked for."""

    def stored_commands(self, asked: Sequence[tuple[str, str, bool]]) -> list[StoredCommand | None]:
        """Look up command ids, each given with its stream and whether it is an opening's."""

    def version(self, stream: str) -> int:
        """Return how many events a stream has."""

    def versions(self, streams: Sequence[str]) -> list[int]:
        return list(map(self.version, streams))

    def read(self, stream: str, first: int = 1, last: int | None = None) -> Iterator[Record]: ...

    def read_ranges(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[Record]]:
        """Read several streams at once, each from a first version to a last."""

    def read_tails(self, firsts: Mapping[str, int]) -> list[Iterator[Record]]:
        """Read several streams at once, each from a first version to its end."""

    def feed(self, start: str = "-", end: str = "+", count: int = PAGE) -> list[Pointer]:
        """Read the feed between two cursors. `(` before one leaves its own entry out."""

    def feed_head(self) -> str: ...

    def count_appends(self) -> int: ...

    def streams(self, prefix: str = "") -> list[str]: ...

    def feed_after(self, cursor: str, head: str) -> Iterator[Pointer]:
        """Yield every append as far as `head`, reading a page at a time."""
        while pointers := self.feed(f"({cursor}", head):
            yield from pointers
            cursor = pointers[-1].cursor

    def kinds_of(self, streams: Sequence[str]) -> list[str | None]:
        openings = self.read_ranges([(stream, 1, 1) for stream in streams])
        return [kind_opened_by(found[0]) if found else None for found in openings]


def position_of(cursor: str) -> tuple[int, int]:
    """Return a feed cursor as its milliseconds and its sequence, which sort as the feed does."""
    milliseconds, _, sequence = cursor.partition("-")
    return int(milliseconds), int(sequence)


def seconds_since(cursor: str) -> float:
    """Return the age of the feed's entry with this cursor."""
    return max(0, time.time() - position_of(cursor)[0] / 1e3)


def count_stored(outcomes: Sequence[Outcome]) -> int:
    """Return how many come before the first that is not stored."""
    return next((at for at, outcome in enumerate(outcomes) if outcome != "stored"), len(outcomes))
