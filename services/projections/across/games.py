"""Games as projections see them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from scorelog.domain.game import Fact
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.services.backend import Backend
from scorelog.services.projections.states import States
from scorelog.services.store.folding import Checkpoint
from scorelog.services.store.records import fact_in


class PlayedGames:
    """The projections of a process share it, so that a game is folded once for all of them."""

    def __init__(self, backend: Backend) -> None:
        self._store = backend.store
        self._states = States(backend.store, backend.projections)
        self._lock = threading.Lock()

    def read_by(self, projection: Projection, streams: Sequence[str]) -> dict[str, PlayedGame]:
        """Return those of the streams that the projection reads, as they stand now.

        A game that is stuck counts as far as it got, as in its view. One that cannot be shown at
        all is left out, since its fault must not stall the projection.
        """
        with self._lock:
            kinds = {s: at.game.kind if (at := self._states.recall(s)) else None for s in streams}
            if strangers := [stream for stream, kind in kinds.items() if kind is None]:
                kinds |= zip(strangers, self._store.kinds_of(strangers), strict=True)
            read = set(filter(projection.reads, self._store.plugins.games))
            folds = self._states.load([stream for stream in streams if kinds[stream] in read])
        return {s: game for s, fold in folds.items() if (game := self._played(fold.reached))}

    def _played(self, at: Checkpoint | None) -> PlayedGame | None:
        with suppress(Exception):
            if at:
                facts = partial(self._facts, at)
                return PlayedGame(at.stream, at.game, at.state, at.opened_at, facts)
        return None

    def _facts(self, at: Checkpoint) -> list[Fact]:
        return [fact_in(record, at.game) for record in self._store.read(at.stream, last=at.version)]
