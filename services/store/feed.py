"""Reading the feed event by event, with cursors that outside programs keep."""

import re
import time
from collections.abc import Collection
from typing import NamedTuple

from scorelog.domain.errors import Malformed
from scorelog.services.base.streams import category_of, category_of_kind, id_of
from scorelog.services.store.event_store import PAGE, EventStore, Pointer, position_of
from scorelog.services.store.records import Record

MOST_APPENDS = 10_000
"""How many appends one read looks at, however few of them a filter lets through."""


class Cursor(NamedTuple):
    """An append and a version in it, since one append can fill many pages."""

    entry: str = "0-0"
    version: int = 0

    @classmethod
    def parse(cls, text: str | None) -> "Cursor":
        found = re.fullmatch(r"(\d{1,19})-(\d{1,19})\.(\d{1,9})", text or "0-0.0", re.ASCII)
        if not found:
            raise Malformed("That cursor is not one that the feed gave out.", code="not_a_cursor")
        return cls(f"{int(found[1])}-{int(found[2])}", int(found[3]))

    def __str__(self) -> str:
        return f"{self.entry}.{self.version}"

    def require_not_ahead(self, store: EventStore) -> None:
        """Refuse a cursor from the future, which would pass over all that is stored till then."""
        position = position_of(self.entry)
        if position[0] / 1e3 > time.time() + 60 and position > position_of(store.feed_head()):
            raise Malformed("That cursor lies beyond the end of this feed.", code="not_a_cursor")

    def first_unread(self, pointer: Pointer) -> int:
        return (
            max(pointer.first, self.version + 1) if pointer.cursor == self.entry else pointer.first
        )


def any_of(names: str | Collection[str] | None) -> Collection[str]:
    """Return what a filter lets through, given as one name or several. Empty, it lets all."""
    if isinstance(names, frozenset):
        return names
    return frozenset(filter(None, [names] if isinstance(names, str) else names or ()))


class Filter(NamedTuple):
    kind: str | Collection[str] | None = None
    """None lets every game through, and no stream of another category."""
    game: str | Collection[str] | None = None

    def may_pass(self, stream: str) -> bool:
        """Whether a stream's name lets it through. Its kind is checked afterwards."""
        kinds, games = any_of(self.kind), any_of(self.game)
        if games and id_of(stream) not in games:
            return False
        return category_of(stream) in map(category_of_kind, kinds or [""])


class Entry(NamedTuple):
    cursor: Cursor
    stream: str
    kind: str
    record: Record


class Reading(NamedTuple):
    entries: list[Entry]
    reached: Cursor
    """The read has looked at everything up to here, also at what the filter held back."""
    at_end: bool


def read_feed(store: EventStore, after: Cursor, limit: int, filter: Filter) -> Reading:
    wanted: list[tuple[Pointer, str, int, int]] = []
    reached, start, looked_at, at_end = after, after.entry, 0, False
    while limit and looked_at < MOST_APPENDS and not at_end:
        count = min(limit + looked_at + 1, PAGE)
        pointers = store.feed(start, count=count)
        streams = list({pointer.stream for pointer in pointers if filter.may_pass(pointer.stream)})
        kinds = dict(zip(streams, store.kinds_of(streams), strict=True))
        for pointer in pointers:
            first, last = after.first_unread(pointer), pointer.last
            kind = kinds.get(pointer.stream) or "unknown"
            if (
                pointer.stream in kinds
                and kind in (any_of(filter.kind) or [kind])
                and first <= last
            ):
                last = min(last, first + limit - 1)
                wanted.append((pointer, kind, first, last))
                limit -= last - first + 1
            reached = Cursor(pointer.cursor, last)
            if not limit:
                break
        start, looked_at = f"({reached.entry}", looked_at + len(pointers)
        at_end = bool(limit) and len(pointers) < count
    pages = store.read_ranges([(pointer.stream, first, last) for pointer, _, first, last in wanted])
    entries = [
        Entry(Cursor(pointer.cursor, record.version), pointer.stream, kind, record)
        for (pointer, kind, _, _), page in zip(wanted, pages, strict=True)
        for record in page
    ]
    return Reading(entries, reached, at_end)
