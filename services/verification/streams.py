"""Verifying the store while it is in use: chains, gaps, lost tails and projections."""

from collections.abc import Set

from scorelog.domain.errors import some_of
from scorelog.services.base.pacing import Progress
from scorelog.services.projections.views.projector import projection_of
from scorelog.services.projections.views.store import StoredView, ViewStore, ViewUpdate
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Fold
from scorelog.services.verification.checking import StreamCheck, Verdict


def verify_store(
    store: EventStore, projections: ViewStore, progress: Progress, theirs: Set[str] = frozenset()
) -> Verdict:
    """Check every stream and view, but for views of `theirs`, the kinds left to other workers."""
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
    projections: ViewStore,
    stream: str,
    promised: int,
    theirs: Set[str],
    verdict: Verdict,
) -> bool:
    """Return whether the view is behind. It is compared at its own version, so play can go on."""
    # In this order: a game that is not marked was folded at least as far as its head was.
    head = store.version(stream)
    marked = store.marks.still_unfolded([stream])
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


def _agrees(projections: ViewStore, shown: StoredView, true: ViewUpdate) -> bool:
    """Whether a view is the true one, and in its lists unless it has moved on meanwhile."""
    return shown == true.shown and (
        projections.is_listed(true.entry, true.lists) or projections.shown([true.stream]) != [shown]
    )
