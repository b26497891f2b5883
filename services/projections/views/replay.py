"""Rebuilding every game's view from the streams alone, while the service goes on."""

import time
from collections import deque
from collections.abc import Callable, Sequence, Set
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from more_itertools import sliced

from scorelog.domain.errors import Unavailable
from scorelog.domain.messages import Value
from scorelog.services.base.background import beating
from scorelog.services.base.pacing import Progress
from scorelog.services.base.streams import no_such_stream
from scorelog.services.projections.views.generations import Generation
from scorelog.services.projections.views.lists import CARRIED_OVER
from scorelog.services.projections.views.projector import BATCH, project, projection_of
from scorelog.services.projections.views.store import ViewStore, ViewUpdate
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Fold


class Replayed(Value):
    streams: int = 0
    events: int = 0
    changed: int = 0
    stuck: int = 0


@dataclass(frozen=True)
class Replay:
    """Folds games afresh, but for the kinds in `theirs`, of which another worker has newer code."""

    store: EventStore
    projections: ViewStore
    progress: Progress
    theirs: Set[str] = frozenset()

    def everything(self, call_helpers: Callable[[Generation], None]) -> Replayed:
        """Build a new generation beside the served one, draw level, and switch in one step."""
        while not (generation := self.projections.generations.claim()):
            self.progress(0, 0)
            time.sleep(0.2)
        try:
            with beating(partial(self.projections.generations.renew, generation)):
                cursor = self.store.feed_head()
                streams = self.store.streams()
                self.projections.generations.share_out(generation, streams)
                call_helpers(generation)
                self.build(generation, len(streams))
                report = self._complete(generation, streams)
                self._switch(generation, cursor, restates=bool(report.changed))
        finally:
            self.projections.generations.release(generation)
        self.projections.announce_all()
        self.projections.generations.drop_unused()
        return report

    def one(self, stream: str) -> Replayed:
        """Fold one game from its first event, in place."""
        if not self.store.version(stream):
            raise no_such_stream(stream)
        if (kind := self.store.kinds_of([stream])[0]) in self.theirs:
            raise Unavailable(
                f"The worker that took this job lacks the newest plug-in for {kind}. Try again.",
                code="worker_lacks_plugin",
                kind=kind,
            )
        [before] = self.projections.shown([stream])
        served = self.projections.generations.served
        while project(self.store, self.projections, served(), [stream], afresh=True):
            time.sleep(0.01)
        [after] = self.projections.shown([stream])
        assert after
        changed = before is None or (before.version == after.version and before != after)
        return Replayed(streams=1, events=after.version, changed=changed, stuck=bool(after.stuck))

    def build(self, generation: Generation, total: int = 0) -> None:
        """Fold streams that nobody has taken until none is left. Any worker may join in."""
        folding: deque[Future[None]] = deque()
        # One batch is folded while the other waits for Redis.
        with ThreadPoolExecutor(max_workers=2) as threads:
            while True:
                streams, left = self.projections.generations.take_share(generation, BATCH)
                if streams:
                    folding.append(threads.submit(self._fold, generation, streams))
                if not folding:
                    return
                if len(folding) == 2 or not streams:
                    folding.popleft().result()
                    self.progress(total - left, total)

    def _complete(self, generation: Generation, streams: Sequence[str]) -> Replayed:
        """Fold what a helper took and did not finish, and compare with what is served."""
        events = changed = stuck = 0
        for batch in sliced(streams, 8 * BATCH):
            built = self.projections.shown_in(generation, batch)
            if missing := [stream for stream, new in zip(batch, built, strict=True) if not new]:
                self._fold(generation, missing)
                built = self.projections.shown_in(generation, batch)
            for old, new in zip(self.projections.shown(batch), built, strict=True):
                if new:
                    events += new.version
                    stuck += bool(new.stuck)
                    # A game that was played on meanwhile differs for no fault of the old view.
                    comparable = old and (old.version == new.version or old.stuck or new.stuck)
                    changed += old is None or bool(comparable and old != new)
        return Replayed(streams=len(streams), events=events, changed=changed, stuck=stuck)

    def _switch(self, generation: Generation, cursor: str, restates: bool) -> None:
        """Draw level and switch, with folds paused so that no reader sees a version go back."""
        while True:
            # Each round leaves less for the next, and so for the pause.
            for _ in range(2):
                cursor = self._follow_feed(generation, cursor)
            self.projections.generations.pause(generation)
            cursor = self._follow_feed(generation, cursor)
            # No mark is cleared during the pause, so these wait for the new generation.
            if carried_over := self.projections.members(generation, CARRIED_OVER):
                self.store.marks.ask_for_fold(*carried_over)
            if self.projections.generations.switch(generation, restates):
                return
            self._keep_lease(generation)

    def _follow_feed(self, generation: Generation, cursor: str) -> str:
        head = self.store.feed_head()
        touched = {pointer.stream for pointer in self.store.feed_after(cursor, head)}
        self._fold(generation, sorted(touched))
        return head

    def _fold(self, generation: Generation, streams: Sequence[str]) -> None:
        for batch in sliced(streams, BATCH):
            while batch := project(
                self.store, self.projections, generation, batch, make=self._make
            ):
                self._keep_lease(generation)

    def _make(self, fold: Fold) -> ViewUpdate:
        """Keep the served view of a game that is another worker's, until that one folds it."""
        new = projection_of(self.store, fold)
        if fold.kind not in self.theirs:
            return new
        served = self.projections.generations.served()
        [shown] = self.projections.shown_in(served, [fold.stream])
        [kept] = self.projections.last_folds(served, [fold.stream])
        if shown and kept.hash:
            new = ViewUpdate(fold.stream, shown, kept.hash, None, kept.entry, kept.lists, seen=0)
        return new._replace(lists=sorted({*new.lists, CARRIED_OVER}))

    def _keep_lease(self, generation: Generation) -> None:
        if not self.projections.generations.renew(generation):
            raise LeaseLost(
                "The replay stalled and was given up. What is served is unharmed.",
                code="replay_given_up",
            )


class LeaseLost(Unavailable):
    pass
