"""The latest states of games, for whoever needs them again and again."""

from collections.abc import Sequence

from cachetools import LRUCache

from scorelog.services.projections.store import Projections
from scorelog.services.store.events import EventStore
from scorelog.services.store.folding import Checkpoint, Fold, catch_up


class States:
    """It remembers where games stood, and so serves one thread at a time."""

    def __init__(self, store: EventStore, projections: Projections) -> None:
        self._store = store
        self._projections = projections
        self.remembered: LRUCache[str, Checkpoint] = LRUCache(maxsize=2_000)

    def load(self, streams: Sequence[str]) -> dict[str, Fold]:
        """Fold each stream to its end, starting from memory or else from its stored checkpoint."""
        if not streams:
            return {}
        starts = {stream: self.remembered.get(stream) for stream in streams}
        if strangers := [stream for stream, start in starts.items() if start is None]:
            starts |= self._projections.checkpoints(strangers)
        folds = {fold.stream: fold for fold in catch_up(self._store, starts)}
        for stream, fold in folds.items():
            self.remembered.pop(stream, None)
            if not fold.stuck and (reached := fold.reached):
                self.remembered[stream] = reached
        return folds
