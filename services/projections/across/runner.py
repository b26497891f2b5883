"""Keeping every projection up to date, each in a thread of its own."""

import logging
import threading
import time
from functools import cache
from typing import NamedTuple

from scorelog.services.base.background import carrying_on
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.rebuilding import begin_building
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.across.store import SLOTS, Head, Heads, Slot, SlotName, heads_of
from scorelog.services.projections.across.subscription import Subscription
from scorelog.services.projections.across.watchdog import PATIENCE_SECONDS, Stuck
from scorelog.services.store.event_store import EventStore

# A job costs more than a point does, so one stays for a while, and looks at these intervals.
SHIFT_SECONDS = 1
QUIET_SECONDS = 0.25
REST_SECONDS = 0.1
# A step rereads games and rewrites whole values, so what comes in bulk is left to gather.
BULK_REST_SECONDS = 0.5

log = logging.getLogger(__name__)


class _Rest(NamedTuple):
    """A stuck projection's pause, which ends at a time or when the game at fault changes."""

    until: float
    game: str
    version: int


class _Lane:
    """The thread of one slot, and what it remembers of being stuck."""

    def __init__(self, subscription: Subscription, store: EventStore) -> None:
        self._subscription = subscription
        self._store = store
        self._thread = threading.Thread()
        self._reason, self._hangs = "", 0
        self._rest = _Rest(0, "", 0)

    def keep_going(self, is_stuck: bool) -> bool:
        """Start the thread unless it runs or is resting. Returns whether it runs."""
        if self._thread.is_alive():
            return True
        until, game, version = self._rest
        if is_stuck and time.monotonic() < until and self._store.version(game) == version:
            return False
        self._thread = threading.Thread(target=self._follow, name="projection", daemon=True)
        self._thread.start()
        return True

    def _follow(self) -> None:
        # Redis is away, or another worker has overtaken this one. The next look tries again.
        with carrying_on("A step of a projection"):
            try:
                while self._subscription.step():
                    pass
                self._reason, self._hangs = "", 0
                if self._subscription.took_in_bulk:
                    time.sleep(BULK_REST_SECONDS)
            except Stuck as stuck:
                self._begin_rest(stuck)

    def _begin_rest(self, stuck: Stuck) -> None:
        """Pause a stuck projection. A hang is costly to try again, so its pause doubles."""
        hung, game = stuck.__cause__ is None, stuck.params["game"]
        seconds = PATIENCE_SECONDS * 2**self._hangs if hung else 1
        self._hangs += hung
        self._rest = _Rest(time.monotonic() + seconds, game, self._store.version(game))
        if self._reason != str(stuck):
            self._reason = str(stuck)
            log.error(stuck, exc_info=stuck.__cause__)


class ProjectionRunner:
    """Runs a worker's projections across games, and begins the rebuilds that they need."""

    def __init__(self, backend: Sources) -> None:
        self._backend = backend
        games = PlayedGames(backend)
        self._lanes = {
            (name, slot): _Lane(Subscription(backend, games, projection, slot), backend.store)
            for name, projection in backend.plugins.projections.items()
            for slot in SLOTS
        }

    def catch_up(self) -> None:
        """Tend the projections until all is quiet, or for a second at most.

        A thread that is still at work then goes on without the job.
        """
        began = busy = time.monotonic()
        while time.monotonic() < min(began + SHIFT_SECONDS, busy + QUIET_SECONDS):
            if self.tend():
                busy = time.monotonic()
            time.sleep(REST_SECONDS)

    def tend(self) -> bool:
        """Set to work on whatever lags and is this worker's. Returns whether any work goes on."""
        roster = self._backend.roster
        newest = roster.newest_projections()
        mine = [name for name, edition in roster.me.projections.items() if edition == newest[name]]
        heads = heads_of(self._backend, mine)
        running = [
            self._lanes[name, slot].keep_going(is_stuck=bool(head and head.stuck))
            for name in mine
            for slot, head in self._due(name, heads[name]).items()
        ]
        return any(running)

    def _due(self, name: str, heads: Heads) -> dict[SlotName, Head | None]:
        """Return the slots that have work to do, after beginning or dropping a rebuild."""
        edition = self._backend.roster.me.projections[name]
        served = heads.served if heads.served and heads.served.edition == edition else None
        building = heads.building if heads.is_current(heads.building, edition) else None
        needs_rebuild = not heads.is_current(served, edition)
        if needs_rebuild and not building:
            begin_building(self._backend, name, edition)
        elif heads.building and not building:
            Slot(self._backend.redis, name, "building").drop()
        due: dict[SlotName, Head | None] = {}
        if served and served.taken < heads.appends:
            due["served"] = served
        if building or needs_rebuild:
            due["building"] = building
        return due


@cache
def runner_of(backend: Sources) -> ProjectionRunner:
    return ProjectionRunner(backend)
