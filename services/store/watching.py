"""Following the feed on behalf of something that a process keeps in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from scorelog.services.store.event_store import EventStore, Pointer


class FeedWatch:
    """Says which streams have grown since it was last asked. One thread may use it at a time."""

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._seen: Pointer | None = None
        self._restatements = 0

    @contextmanager
    def changes(self) -> Iterator[set[str] | None]:
        """Yield the streams, or None if nothing that is known can be trusted.

        They count as dealt with only if the block does not raise.
        """
        store, seen = self._store, self._seen
        head, restatements = store.feed_head(), store.marks.count_restatements()
        if restatements != self._restatements:
            self._seen = seen = None
        if (seen.cursor if seen else "0-0") == head:
            yield set() if seen else None
        else:
            # After a failover the feed may no longer have what was seen.
            if seen and store.feed(seen.cursor, count=1) == [seen]:
                yield {pointer.stream for pointer in store.feed_after(seen.cursor, head)}
            else:
                yield None
            self._seen = next(iter(store.feed(head, count=1)), None)
        self._restatements = restatements
