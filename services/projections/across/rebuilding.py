"""Rebuilding one projection beside the one that is served."""

import time

from rq import Worker

from scorelog.domain.errors import Unavailable
from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.jobs.failures import Cancelled
from scorelog.services.jobs.roster import Edition
from scorelog.services.projections.across.reports import edition_of
from scorelog.services.projections.across.store import (
    SLOTS,
    Head,
    Slot,
    heads_of,
    stored_projections,
)
from scorelog.services.projections.across.watchdog import Stuck
from scorelog.services.projections.documents import STUCK
from scorelog.services.projections.replay import Progress

WORKER_PATIENCE_SECONDS = 15


class Rebuilt(Value):
    projection: str
    keys: int


def begin_building(backend: Backend, name: str, edition: Edition) -> None:
    store = backend.store
    head = Head(
        edition=edition, began_at=store.feed_head(), restatements=store.count_restatements()
    )
    Slot(backend.redis, name, "building").begin(head)


def rebuild(backend: Backend, name: str, progress: Progress) -> Rebuilt:
    """Begin a rebuild, and wait while the projections' own workers do it."""
    begin_building(backend, name, edition_of(backend, name))
    deadline = time.monotonic() + WORKER_PATIENCE_SECONDS
    while True:
        heads = heads_of(backend, [name])[name]
        if heads.building is None:
            return Rebuilt(projection=name, keys=heads.keys)
        if heads.building.stuck:
            raise Stuck(heads.building.stuck, projection=name, game=heads.building.stuck_on)
        edition_of(backend, name)  # The last worker that has it may be gone.
        if time.monotonic() > deadline and not Worker.count(queue=backend.queues.projections):
            raise Unavailable(
                "No worker is running. The rebuild waits until one is.", code="no_worker"
            )
        backend.queues.keepers.send()
        try:
            progress(heads.building.taken, heads.appends)
        except Cancelled:
            Slot(backend.redis, name, "building").drop()
            raise
        time.sleep(0.05)


def retry_stuck_games(backend: Backend) -> None:
    """Have stuck games folded again, since the code that a start has loaded may be mended."""
    views = backend.projections
    stuck = set(views.members(views.generations.served(), STUCK))
    left_out = {
        game
        for name in backend.plugins.projections
        for slot in SLOTS
        for game in Slot(backend.redis, name, slot).stuck_games()
    }
    if left_out - stuck:  # Their views will not change, so no fold would restate them.
        backend.store.restate()
    if games := stuck | left_out:
        backend.store.ask_for_fold(*games)


def drop_abandoned(backend: Backend) -> None:
    """Free the projections whose plug-in no process has. They fill again if it comes back."""
    roster = backend.roster
    in_use = {name for process in (roster.me, *roster.processes()) for name in process.projections}
    for name in stored_projections(backend.redis) - in_use:
        Slot(backend.redis, name, "served").drop()
        Slot(backend.redis, name, "building").drop()
