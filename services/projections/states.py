"""The latest states of games, for whoever needs them again and again."""

import threading
from collections.abc import Sequence

from cachetools import LRUCache

from scorelog.services.projections.store import Projections
from scorelog.services.store.events import EventStore
from scorelog.services.store.folding import Checkpoint, Fold, catch_up


class States:
    """Any thread may use it. What it remembers may be out of date, and carries its hash."""

    def __init__(self, store: EventStore, projections: Projections) -> None:
        self._store = store
        self._projections = projections
        self._remembered: LRUCache[str, Checkpoint | None] = LRUCache(maxsize=2_000)
        self._lock = threading.Lock()

    def recall(self, stream: str) -> Checkpoint | None:
        with self._lock:
            return self._remembered.get(stream)

    def remember(self, stream: str, latest: Checkpoint | None) -> None:
        with self._lock:
            self._remembered[stream] = latest

    def load(self, streams: Sequence[str]) -> dict[str, Fold]:
        """Fold each stream to its end, starting from memory or else from its stored checkpoint."""
        if not streams:
            return {}
        starts = {stream: self.recall(stream) for stream in streams}
        if strangers := [stream for stream, start in starts.items() if start is None]:
            starts |= self._projections.checkpoints(strangers)
        folds = {f.stream: f for f in catch_up(self._store, starts, self._projections.snapshots)}
        for stream, fold in folds.items():
            self.remember(stream, None if fold.stuck else fold.reached)
        return folds
