"""Verifying the store while it is in use: chains, gaps, lost tails and projections."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from more_itertools import sliced

from scorelog.domain.errors import some_of
from scorelog.services.base.pacing import Progress
from scorelog.services.projections.views.projector import projection_of
from scorelog.services.projections.views.store import StoredView, ViewStore, ViewUpdate
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Checkpoint, Fold
from scorelog.services.store.records import Record, undone_to
from scorelog.services.verification.checking import StreamCheck, Verdict

BATCH = 128
LISTED_AT_ONCE = 1_000
SHORT = 256
"""Streams of up to so many events are read together, and whole."""


def verify_store(
    store: EventStore,
    projections: ViewStore,
    progress: Progress,
    theirs: Set[str] = frozenset(),
    hand_on: Callable[[Mapping[str, Checkpoint | None]], None] = lambda states: None,
) -> Verdict:
    """Check every stream and view, but for views of `theirs`, the kinds left to other workers.

    The states that it arrives at are handed on, so that no other check need fold them again.
    """
    # The feed says how long each stream should be, which is what shows a lost tail.
    appends = store.feed_after("0-0", store.feed_head())
    promised = {pointer.stream: pointer.last for pointer in appends}
    streams = sorted({*promised, *store.streams()})
    check = _StoreCheck(store, projections, promised, theirs)
    for number, batch in enumerate(sliced(streams, BATCH)):
        hand_on(check.take(batch))
        progress(number * BATCH + len(batch), len(streams))
    check.check_lists()
    if check.behind:
        check.verdict.note(
            f"The views of {some_of(check.behind)} are behind, and were compared only so far."
        )
    return check.verdict


@dataclass
class _StoreCheck:
    """A view is compared at its own version, so that play can go on."""

    store: EventStore
    projections: ViewStore
    promised: dict[str, int]
    theirs: Set[str]
    verdict: Verdict = field(default_factory=Verdict)
    behind: list[str] = field(default_factory=list)
    agreeing: list[ViewUpdate] = field(default_factory=list)
    """The views that are right, and have yet to be looked for in their lists."""

    def take(self, streams: Sequence[str]) -> dict[str, Checkpoint | None]:
        """Check streams, and return the latest state of each that is sound and has its view."""
        # In this order: a game that is not marked was folded at least as far as its head was.
        heads = self.store.versions(streams)
        marked = set(self.store.marks.still_unfolded(streams))
        views = self.projections.shown(streams)
        pages = self.store.read_ranges([(stream, 1, SHORT) for stream in streams])
        latest = dict[str, Checkpoint | None].fromkeys(streams)
        for stream, head, shown, page in zip(streams, heads, views, pages, strict=True):
            version = shown.version if shown else 0
            is_whole = head <= len(page) < SHORT and version <= len(page)
            check, reached = self._retrace(stream, page if is_whole else None, version)
            if not self._has_a_view_to_compare(check, shown):
                continue
            if version < head and stream not in marked:
                self._object(stream, "is missing or behind")
                continue
            true = reached and projection_of(self.store, Fold(stream, reached, self.store.plugins))
            if true and true.shown == shown:
                self.agreeing.append(true)
                latest[stream] = reached if version == check.version else None
            elif shown:
                self._object(stream, "differs from its events")
                continue
            self.behind += [stream] * (version < head)
        if len(self.agreeing) >= LISTED_AT_ONCE:
            self.check_lists()
        return latest

    def _retrace(
        self, stream: str, whole: Sequence[Record] | None, version: int
    ) -> tuple[StreamCheck, Checkpoint | None]:
        """Check a stream, and return its state at a version if a command ends there."""
        records: Iterable[Record] = whole or ()
        undos = None
        if whole is None:
            last, undos = 0, set[int]()
            for record in self.store.read(stream):
                last = record.version
                undos |= undone_to([record])
            records = self.store.read(stream, last=last)
        check, reached = StreamCheck(stream, self.store.plugins, undos), None

        def state_at(hash: bytes) -> Checkpoint | None:
            history = check.retrace and check.retrace.history
            if history and history.version == version:
                return Checkpoint.of(stream, history, check.opened_at, hash)
            return None

        for record in records:
            previous = check.hash
            check.take(record, self.verdict)  # It applies a command once the next one begins.
            if record.version == version + 1:
                reached = state_at(previous)
        check.finish(self.verdict, sum_up=version != check.version)  # Else its view is made next.
        return check, reached or state_at(check.hash)

    def _has_a_view_to_compare(self, check: StreamCheck, shown: StoredView | None) -> bool:
        if check.problem:
            return False
        if check.version < self.promised.get(check.stream, 0):
            lost = f'Event {check.version + 1} of "{check.stream}"'
            self.verdict.object(f"{lost} is missing; the feed lists it.")
        elif check.lacks_plugin:
            return False
        elif check.kind in self.theirs:
            why = "were not compared: a newer plug-in has made them"
            self.verdict.note(f'Views of "{check.kind}" {why}.')
        elif shown and shown.stuck:
            self.verdict.object(shown.stuck)
        else:
            return True
        return False

    def check_lists(self) -> None:
        """A game must be in its lists, unless it has moved on meanwhile."""
        updates, self.agreeing = self.agreeing, []
        unlisted = self.projections.unlisted(updates)
        for true in updates:
            if true.stream in unlisted and self.projections.shown([true.stream]) == [true.shown]:
                self._object(true.stream, "differs from its events")

    def _object(self, stream: str, fault: str) -> None:
        self.verdict.object(f'The projection of "{stream}" {fault}. Replay mends it.')
