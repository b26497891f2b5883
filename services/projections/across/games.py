"""Games as projections see them."""

import threading
from collections.abc import Callable, Iterable, Sequence, Set
from copy import copy
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from scorelog.domain.directory import Directory
from scorelog.domain.game import Fact
from scorelog.domain.projection import PlayedGame, Projection
from scorelog.services.base.pacing import paced
from scorelog.services.base.streams import Category, id_of
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.views.lists import game_list
from scorelog.services.projections.views.store import stream_of
from scorelog.services.store.event_store import Pointer, position_of
from scorelog.services.store.folding import Checkpoint
from scorelog.services.store.records import fact_in
from scorelog.services.store.states import States


class GamesRead(NamedTuple):
    games: dict[str, PlayedGame]
    stuck: set[str]
    """Those that count only as far as they got, or that cannot be shown at all."""


class PlayedGames:
    """Reads games for the projections of one process, so that each is folded once for all."""

    def __init__(self, backend: Sources) -> None:
        self._backend = backend
        self._store = backend.store
        self._states = States(backend.store, backend.projections)
        self._read_at: LRUCache[str, tuple[int, ...]] = LRUCache(maxsize=2_000)
        """Where the feed stood when each game was last read."""
        self._latest: LRUCache[str, tuple[object, PlayedGame]] = LRUCache(maxsize=2_000)
        """Each game as it was last shown, and what that was made from."""
        self._restatements = 0
        self._lock = threading.Lock()

    def counting_for(
        self,
        projection: Projection,
        streams: Sequence[str],
        since: str | None = None,
        directory: Directory | None = None,
    ) -> GamesRead:
        """Return those of the streams that count for the projection."""
        games, stuck = self._read(streams, projection.reads, since, directory)
        counted = {s: g for s, g in games.items() if not (g.voided or g.standing.simulated)}
        return GamesRead(counted, stuck)

    def read(
        self, streams: Sequence[str], kinds: Set[str], since: str | None = None
    ) -> dict[str, PlayedGame]:
        found = zip(streams, self._store.kinds_of(streams), strict=True)
        wanted = [stream for stream, kind in found if kind in kinds]
        return self._read(wanted, kinds.__contains__, since).games

    def keep(self, states: Iterable[Checkpoint], read_at: str) -> None:
        """Take states that somebody else has folded since the feed reached a cursor."""
        with self._lock:
            self._forget_if_restated()
            for at in states:
                self._states.remember(at.stream, at)
                self._read_at[at.stream] = position_of(read_at)

    def _read(
        self,
        streams: Sequence[str],
        wants: Callable[[str], bool],
        since: str | None,
        directory: Directory | None = None,
    ) -> GamesRead:
        """Return games as they stand now, or at any time since the feed reached a cursor.

        A game that is stuck counts as far as it got, as in its view. One that cannot be shown at
        all is left out, since its fault must not stall the others.
        """
        with self._lock:
            self._forget_if_restated()
            known = {s: self._states.recall(s) for s in streams if Category.GAME.holds(s)}
            needed = position_of(since) if since else None
            stale = [
                stream
                for stream, at in known.items()
                if not at
                or (
                    wants(at.game.kind) and not (needed and self._read_at.get(stream, ()) >= needed)
                )
            ]
            now, folds = position_of(self._store.feed_head()), self._states.load(stale)
            for stream, fold in folds.items():
                known[stream], self._read_at[stream] = fold.reached, now
            played = partial(self._played, directory or self._backend.players.directory())
            shown = {s: played(at) for s, at in known.items() if at and wants(at.game.kind)}
        games = {stream: game for stream, game in shown.items() if game}
        stuck = {s for s in shown if s not in games or (s in folds and folds[s].stuck)}
        unopened = [stream for stream, at in known.items() if not at]
        kinds = zip(unopened, self._store.kinds_of(unopened), strict=True)
        return GamesRead(games, stuck | {s for s, kind in kinds if kind is None or wants(kind)})

    def _forget_if_restated(self) -> None:
        if (restatements := self._store.marks.count_restatements()) != self._restatements:
            self._states = States(self._store, self._backend.projections)
            self._restatements = restatements
            self._latest.clear()

    def renamed_by(self, changes: Sequence[Pointer]) -> set[str]:
        """Return every game in which these appends to players may have changed who is who.

        A game that is not in the lists yet is still marked, so the marks are read first.
        """
        views, directory = self._backend.projections, self._backend.players.directory()
        unfolded = self._store.marks.all_unfolded()
        firsts = {id_of(it.stream): it.first for it in reversed(changes)}
        keys = {key for id, first in firsts.items() for key in directory.touched_by(id, first)}
        lists = views.read_served(
            lambda pipeline, at: [
                pipeline.zrange(at.key("list", game_list(player=key)), 0, -1) for key in keys
            ]
        )
        return unfolded | {stream_of(entry.decode()) for found in lists for entry in found}

    def _played(self, directory: Directory, at: Checkpoint) -> PlayedGame | None:
        made_from, game = self._latest.get(at.stream, (None, None))
        if not game or made_from != (directory, at.hash):
            facts = partial(self._facts, at)
            try:
                game = PlayedGame(
                    at.stream, at.game, at.state, at.opened_at, facts, directory, at.voided
                )
            except Exception:
                return None
            self._latest[at.stream] = (directory, at.hash), game
        return copy(game)  # Its events, once they are read, are not kept.

    def _facts(self, at: Checkpoint) -> list[Fact]:
        records = self._store.read(at.stream, last=at.version)
        return [fact_in(record, at.game) for record in paced(records)]
