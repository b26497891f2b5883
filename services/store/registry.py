"""The registered players, as the store has them at this moment."""

import threading
from contextlib import suppress

from scorelog.domain.directory import Biography, Directory
from scorelog.domain.errors import Unreadable
from scorelog.services.store.events import EventStore, Pointer
from scorelog.services.store.folding import Fold
from scorelog.services.store.keys import PLAYER_PREFIX


class Registry:
    """It reads every player once, and from then on follows the feed. Any thread may use it."""

    def __init__(self, store: EventStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._players: dict[str, Biography] = {}
        self._directory = Directory()
        self._seen: Pointer | None = None
        self._restatements = 0

    def directory(self) -> Directory:
        with self._lock:
            store, head = self._store, self._store.feed_head()
            if (restatements := store.count_restatements()) != self._restatements:
                self._seen, self._restatements = None, restatements
            if (self._seen.cursor if self._seen else "0-0") == head:
                return self._directory
            # After a failover the feed may no longer have what was seen.
            if self._seen and store.feed(self._seen.cursor, count=1) == [self._seen]:
                later = {pointer.stream for pointer in store.feed_after(self._seen.cursor, head)}
                players, changed = dict(self._players), {s for s in later if _is_player(s)}
            else:
                players, changed = {}, set(store.streams(PLAYER_PREFIX))
            players |= filter(None, map(self._read, changed))
            if changed or len(players) != len(self._players):
                self._players, self._directory = players, Directory(players)
            self._seen = next(iter(store.feed(head, count=1)), None)
            return self._directory

    def _read(self, stream: str) -> tuple[str, Biography] | None:
        """A player who is stuck counts as far as they got."""
        fold, facts, times = Fold(stream, None, self._store.plugins), [], []
        with suppress(Unreadable):
            for record in self._store.read(stream):
                facts.append(fold.take(record))
                times.append(record.fields()["at"])
        return (stream.removeprefix(PLAYER_PREFIX), Biography(facts, times)) if facts else None


def _is_player(stream: str) -> bool:
    return stream.startswith(PLAYER_PREFIX)
