"""Verifying the store while it is in use: chains, gaps, lost tails and projections."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field

from more_itertools import sliced

from scorelog.domain.errors import some_of
from scorelog.services.base.pacing import Progress
from scorelog.services.projections.views.projector import projection_of
from scorelog.services.projections.views.store import StoredView, ViewStore
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.folding import Checkpoint, Fold
from scorelog.services.store.records import Record, undone_to
from scorelog.services.verification.checking import StreamCheck, Verdict
from scorelog.services.verification.lists import ListsCheck
from scorelog.services.verification.projections import ProjectionsCheck

BATCH = 128
SHORT = 256
"""Streams of up to so many events are read together, and whole."""


def verify_store(
    store: EventStore,
    projections: ViewStore,
    progress: Progress,
    theirs: Set[str] = frozenset(),
    across: ProjectionsCheck | None = None,
    are_outdated: bool = False,
) -> Verdict:
    """Check every stream and view, but for views of `theirs`, the kinds left to other workers.

    The check of the projections `across` games goes along, so that no game is folded twice. No
    view is compared if they `are_outdated`, and wait for a replay.
    """
    # The feed says how long each stream should be, which is what shows a lost tail.
    appends = store.feed_after("0-0", store.feed_head())
    promised = {pointer.stream: pointer.last for pointer in appends}
    streams = sorted({*promised, *store.streams()})
    lists = ListsCheck(projections)
    check = _StoreCheck(store, projections, lists, promised, theirs, are_outdated)
    for number, batch in enumerate(sliced(streams, BATCH)):
        states = check.take(batch)
        if across:
            across.take(states)
        progress(number * BATCH + len(batch), len(streams))
    for stream in () if are_outdated else lists.misplaced():
        check.object(stream, "differs from its events")
    if check.behind:
        check.verdict.note(
            f"The views of {some_of(check.behind)} are behind, and were compared only so far."
        )
    if across:
        across.finish(check.verdict, check.damaged)
    if check.damaged:
        check.verdict.note(
            "The views and projections of damaged games were not compared. "
            "`scorelog restore` puts their events back from a backup."
        )
    return check.verdict


@dataclass
class _StoreCheck:
    """A view is compared at its own version, so that play can go on."""

    store: EventStore
    projections: ViewStore
    lists: ListsCheck
    promised: dict[str, int]
    theirs: Set[str]
    are_outdated: bool
    verdict: Verdict = field(default_factory=Verdict)
    behind: list[str] = field(default_factory=list)
    damaged: set[str] = field(default_factory=set)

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
                self.object(stream, "is missing or behind")
                continue
            true = reached and projection_of(self.store, Fold(stream, reached, self.store.plugins))
            if true and true.shown == shown:
                self.lists.take(true)
                latest[stream] = reached if version == check.version else None
            elif shown:
                self.object(stream, "differs from its events")
                continue
            self.behind += [stream] * (version < head)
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
            self.damaged.add(check.stream)
        elif check.version < self.promised.get(check.stream, 0):
            lost = f'Event {check.version + 1} of "{check.stream}"'
            self.verdict.object(f"{lost} is missing; the feed lists it.")
            self.damaged.add(check.stream)
        elif check.lacks_plugin:
            return False
        elif self.are_outdated:
            self.verdict.note("The views were not compared: a replay is about to renew them.")
        elif check.kind in self.theirs:
            why = "were not compared: a newer plug-in has made them"
            self.verdict.note(f'Views of "{check.kind}" {why}.')
        elif shown and shown.stuck:
            self.verdict.object(shown.stuck)
        else:
            return True
        return False

    def object(self, stream: str, fault: str) -> None:
        self.verdict.object(f'The view of "{stream}" {fault}. Replay mends it.')
