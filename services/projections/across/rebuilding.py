"""Rebuilding one projection beside the one that is served."""

from scorelog.services.base.roster import Edition
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.across.store import SLOTS, Head, Slot, stored_projections
from scorelog.services.projections.views.lists import STUCK


def begin_building(backend: Sources, name: str, edition: Edition) -> None:
    store = backend.store
    head = Head(
        edition=edition, began_at=store.feed_head(), restatements=store.marks.count_restatements()
    )
    Slot(backend.redis, name, "building").begin(head)


def retry_stuck_games(backend: Sources) -> None:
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
        backend.store.marks.restate()
    if games := stuck | left_out:
        backend.store.marks.ask_for_fold(*games)


def drop_abandoned(backend: Sources) -> None:
    """Free the projections whose plug-in no process has. They fill again if it comes back."""
    roster = backend.roster
    in_use = {name for process in (roster.me, *roster.processes()) for name in process.projections}
    for name in stored_projections(backend.redis) - in_use:
        Slot(backend.redis, name, "served").drop()
        Slot(backend.redis, name, "building").drop()
