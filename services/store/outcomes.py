"""The changes of games' outcomes, in the order of the feed. Webhooks and followers get the same.

Whether an append changed an outcome follows from its game alone, so a reader needs only a cursor.
"""

import logging
from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, NamedTuple

from cachetools import LRUCache
from pydantic_core import to_json

from scorelog.domain.errors import NotFound, Unreadable
from scorelog.services.base.pacing import paced
from scorelog.services.store.documents import document
from scorelog.services.store.event_store import EventStore, Pointer
from scorelog.services.store.feed import Cursor, Filter, any_of
from scorelog.services.store.folding import Checkpoint, Fold, Snapshots, fold_to
from scorelog.services.store.records import Record

Change = Literal["game.finished", "game.changed", "game.retracted"]

APPENDS_A_READ = 200

log = logging.getLogger(__name__)


class OutcomeChange(NamedTuple):
    cursor: Cursor
    type: Change
    timestamp: str
    game: Checkpoint
    """As that append left it."""
    document: bytes

    @property
    def id(self) -> str:
        """The same whenever it is read, and another for any other change."""
        append = f"{self.game.stream} {self.game.version} {self.timestamp}"
        return f"msg_{sha256(append.encode()).hexdigest()[:32]}"

    def as_json(self, **more: str) -> bytes:
        fields = to_json({"type": self.type, "timestamp": self.timestamp, **more})
        return b'%s,"data":%s}' % (fields[:-1], self.document)


class OutcomesRead(NamedTuple):
    entries: list[OutcomeChange]
    reached: Cursor
    at_end: bool
    obstacle: tuple[Cursor, str] | None = None
    """The append at which a strict reader has stopped, and why."""


class Outcomes:
    """Reads changes of outcome. It remembers where games stood, for one reader at a time.

    What cannot be folded is passed over. A reader `for_sending` stops there instead, so that
    nothing is lost, and leaves out what was restored.
    """

    def __init__(
        self, store: EventStore, snapshots: Snapshots, filter: Filter, for_sending: bool = False
    ) -> None:
        self._store, self._snapshots = store, snapshots
        self._filter, self._for_sending = filter, for_sending
        self._known: LRUCache[str, Checkpoint] = LRUCache(maxsize=2_000)

    def read(self, after: Cursor, limit: int) -> OutcomesRead:
        pointers = self._store.feed(f"({after.entry}", count=APPENDS_A_READ)
        wanted = [pointer for pointer in pointers if self._filter.may_pass(pointer.stream)]
        wanted = [pointer for pointer in wanted if not (self._for_sending and pointer.restored)]
        if kinds := any_of(self._filter.kind):
            of_each = self._store.kinds_of([pointer.stream for pointer in wanted])
            wanted = [
                pointer for pointer, kind in zip(wanted, of_each, strict=True) if kind in kinds
            ]
        found: list[OutcomeChange] = []
        pages = self._store.read_ranges([(it.stream, it.first, it.last) for it in wanted])
        for pointer, records in paced(zip(wanted, pages, strict=True)):
            try:
                found += filter(None, [self._change_by(pointer, records)])
            except (Unreadable, NotFound) as error:
                if self._for_sending:
                    before = pointers[: pointers.index(pointer)]
                    obstacle = _cursor_of(pointer), str(error)
                    return OutcomesRead(
                        found, _cursor_of(before[-1]) if before else after, False, obstacle
                    )
                log.debug("No outcome is told of: %s", error)
            if len(found) == limit:
                return OutcomesRead(found, found[-1].cursor, at_end=False)
        reached = _cursor_of(pointers[-1]) if pointers else after
        return OutcomesRead(found, reached, at_end=len(pointers) < APPENDS_A_READ)

    def _change_by(self, pointer: Pointer, records: Sequence[Record]) -> OutcomeChange | None:
        stream, before = pointer.stream, self._known.get(pointer.stream)
        if pointer.first == 1:
            before = None
        elif not before or before.version != pointer.first - 1:
            before = self._game_at(stream, pointer.first - 1)
        fold = Fold(stream, before, self._store.plugins).take_all(records)
        if fold.stuck or not records:  # An undo reaches further back, or a name was erased.
            before = before and self._game_at(stream, pointer.first - 1)
            fold = fold_to(self._store, stream, pointer.last, self._snapshots)
        after = self._known[stream] = fold.checkpoint()
        try:
            old, new = before and _outcome_of(before), _outcome_of(after)
            shown = old != new and document(after)
        except Exception as error:
            detail = f'"{stream}" cannot be shown: its rules raise {error!r:.200}.'
            raise Unreadable(detail, code="game_stuck", game=stream) from error
        if not shown:
            return None
        type: Change = "game.retracted" if not new else "game.changed" if old else "game.finished"
        return OutcomeChange(_cursor_of(pointer), type, records[-1].fields()["at"], after, shown)

    def _game_at(self, stream: str, version: int) -> Checkpoint:
        return fold_to(self._store, stream, version, self._snapshots).checkpoint()


def _cursor_of(pointer: Pointer) -> Cursor:
    return Cursor(pointer.cursor, pointer.last)


def _outcome_of(at: Checkpoint) -> object:
    """Return who played, who won and by what score, or None unless it is finished and counts."""
    standing = at.game.standing(at.state)
    if at.voided or not standing.finished:
        return None
    people = map(tuple, (standing.players, standing.won, standing.lost, standing.drawn))
    return (*people, dict(standing.scores), standing.score, standing.unplayed)
