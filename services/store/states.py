"""The latest states of games, for whoever needs them again and again."""

import threading
from collections.abc import Iterable, Sequence
from typing import Protocol

from cachetools import LRUCache

from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Checkpoint, Fold, catch_up


class SavedStates(Protocol):
    """Where earlier folds have left states to go on from."""

    def checkpoints(self, streams: Sequence[str]) -> dict[str, Checkpoint | None]: ...

    def snapshots(self, stream: str, version: int) -> Iterable[Checkpoint]: ...


class States:
    """A cache of states. One may be out of date, which its hash shows. Any thread may use it."""

    def __init__(self, store: EventStore, projections: SavedStates) -> None:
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
