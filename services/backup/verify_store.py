"""Verifying the store while it is in use: chains, gaps, lost tails and projections."""

from collections.abc import Iterator

from scorelog.services.backup.checking import StreamCheck, Verdict
from scorelog.services.folding import Fold
from scorelog.services.projections.projector import projection_of
from scorelog.services.projections.replay import Progress
from scorelog.services.projections.store import Projections
from scorelog.services.store.events import EventStore, Pointer


def verify_store(store: EventStore, projections: Projections, progress: Progress) -> Verdict:
    verdict = Verdict()
    # The feed says how long each stream should be, which is what shows a lost tail.
    promised = {pointer.stream: pointer.last for pointer in _whole_feed(store)}
    streams = sorted({*promised, *store.streams()})
    for done, stream in enumerate(streams, 1):
        check = _check(store, projections, stream, verdict)
        if check.version < promised.get(stream, 0):
            verdict.object(
                f'Event {check.version + 1} of "{stream}" is missing; the feed lists it.'
            )
        progress(done, len(streams))
    return verdict


def _whole_feed(store: EventStore) -> Iterator[Pointer]:
    start, head = "-", store.feed_head()
    while pointers := store.feed(start, head):
        yield from pointers
        start = f"({pointers[-1].cursor}"


def _check(
    store: EventStore, projections: Projections, stream: str, verdict: Verdict
) -> StreamCheck:
    """A view is compared at its own version, so a game that is being played does not matter."""
    unfolded, head = store.still_unfolded([stream]), store.version(stream)
    [shown] = projections.shown([stream])
    check, fold = StreamCheck(stream), Fold(stream)
    for record in store.read(stream):
        check.take(record, verdict)
        if shown and record.version <= shown.version and not fold.stuck:
            fold.take_all([record])
    check.finish(verdict)
    if check.problem or not check.version:
        return check
    if shown and shown.stuck:
        verdict.object(shown.stuck)
    elif shown:
        true = projection_of(store, fold)
        listed = projections.is_listed(true.entry, true.lists) or projections.shown([stream]) != [
            shown
        ]
        if true.shown != shown or not listed:
            verdict.object(
                f'The projection of "{stream}" differs from its events. Replay mends it.'
            )
    if (
        (shown.version if shown else 0) < head
        and not unfolded
        and not _caught_up(store, projections, stream, head)
    ):
        verdict.object(f'The projection of "{stream}" is missing or behind. Replay mends it.')
    return check


def _caught_up(store: EventStore, projections: Projections, stream: str, head: int) -> bool:
    """Asked again in this order, since the game may have been played on between the first reads."""
    if store.still_unfolded([stream]):
        return True
    [shown] = projections.shown([stream])
    return shown is not None and shown.version >= head
