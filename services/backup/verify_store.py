"""Verifying the store while it is in use: chains, gaps, lost tails and projections."""

from collections.abc import Set

from scorelog.domain.errors import some_of
from scorelog.services.backup.checking import StreamCheck, Verdict
from scorelog.services.projections.projector import projection_of
from scorelog.services.projections.replay import Progress
from scorelog.services.projections.store import Projection, Projections, Shown
from scorelog.services.store.events import EventStore
from scorelog.services.store.folding import Fold


def verify_store(
    store: EventStore, projections: Projections, progress: Progress, theirs: Set[str] = frozenset()
) -> Verdict:
    """Views of the kinds in `theirs` are left out, since another worker's plug-in made them."""
    verdict = Verdict()
    # The feed says how long each stream should be, which is what shows a lost tail.
    appends = store.feed_after("0-0", store.feed_head())
    promised = {pointer.stream: pointer.last for pointer in appends}
    streams = sorted({*promised, *store.streams()})
    behind = []
    for done, stream in enumerate(streams, 1):
        if _verify_stream(store, projections, stream, promised.get(stream, 0), theirs, verdict):
            behind.append(stream)
        progress(done, len(streams))
    if behind:
        verdict.note(f"The views of {some_of(behind)} are behind, and were compared only so far.")
    return verdict


def _verify_stream(
    store: EventStore,
    projections: Projections,
    stream: str,
    promised: int,
    theirs: Set[str],
    verdict: Verdict,
) -> bool:
    """Return whether the view is behind. It is compared at its own version, so play can go on."""
    # In this order: a game that is not marked was folded at least as far as its head was.
    head = store.version(stream)
    marked = store.still_unfolded([stream])
    [shown] = projections.shown([stream])

    check, fold = StreamCheck(stream, store.plugins), Fold(stream, None, store.plugins)
    for record in store.read(stream):
        check.take(record, verdict)
        if shown and record.version <= shown.version and not fold.stuck:
            fold.take_all([record])
    check.finish(verdict)
    if check.problem or (check.lacks_plugin and check.version >= promised):
        return False
    if check.version < promised:
        verdict.object(f'Event {check.version + 1} of "{stream}" is missing; the feed lists it.')
    elif check.kind in theirs:
        verdict.note(f'Views of "{check.kind}" were not compared: a newer plug-in has made them.')
    elif shown and shown.stuck:
        verdict.object(shown.stuck)
    elif not marked and (shown.version if shown else 0) < head:
        verdict.object(f'The projection of "{stream}" is missing or behind. Replay mends it.')
    elif shown and not _agrees(projections, shown, projection_of(store, fold)):
        verdict.object(f'The projection of "{stream}" differs from its events. Replay mends it.')
    else:
        return (shown.version if shown else 0) < head
    return False


def _agrees(projections: Projections, shown: Shown, true: Projection) -> bool:
    """The lists can only be judged while the view has not moved on."""
    return shown == true.shown and (
        projections.is_listed(true.entry, true.lists) or projections.shown([true.stream]) != [shown]
    )
