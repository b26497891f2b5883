"""From stored records to a game's state. Writers, workers and time travel all fold this way."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import ValidationError

from scorelog.domain.agreement import Agreement
from scorelog.domain.errors import NotFound, ScorelogError, Unreadable
from scorelog.domain.game import Fact, Game
from scorelog.domain.history import History
from scorelog.domain.messages import Opened, describe
from scorelog.services.base.pacing import paced
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.base.streams import no_such_stream
from scorelog.services.store.event_store import EventStore
from scorelog.services.store.records import (
    GENESIS,
    Record,
    chain,
    fact_in,
    kind_opened_by,
    member_in,
    time_of,
)

SNAPSHOT_EVERY = 128
FIRST_SNAPSHOT = 512
"""A shorter game is folded from its opening in a few milliseconds, and takes no memory for them."""


class Checkpoint(NamedTuple):
    """A game's state at one event. The hash shows whether the stream still has that event."""

    stream: str
    game: Game[Any]
    opened_at: str
    version: int
    hash: bytes
    state: Any
    voided: bool = False
    agreement: Agreement | None = None
    erased_at: str | None = None

    @classmethod
    def of(cls, stream: str, history: History[Any], opened_at: str, hash: bytes) -> "Checkpoint":
        game, version, state = history.game, history.version, history.state
        marks = history.voided, history.agreement, history.erased_at
        return cls(stream, game, opened_at, version, hash, state, *marks)

    def history(self) -> History[Any]:
        return History(
            self.game, self.state, self.version, self.voided, self.agreement, self.erased_at
        )


Snapshots = Callable[[str, int], Iterable[Checkpoint]]
"""Gives a stream's kept states at or before a version, each about twice as far back as the last."""


def no_snapshots(stream: str, version: int) -> Iterable[Checkpoint]:
    return ()


class Fold:
    """Takes a stream's records in order, checking the hash chain as it goes."""

    def __init__(
        self, stream: str, start: Checkpoint | None = None, plugins: Plugins = INSTALLED
    ) -> None:
        self.stream = stream
        self.kind = start.game.kind if start else None
        """The kind of game, once a sound opening has named it."""
        self._plugins = plugins
        self.history = start.history() if start else None
        self.opened_at = start.opened_at if start else ""
        self._hash = start.hash if start else GENESIS
        self.stuck: str | None = None
        """Why the fold stopped short, if it did."""
        self.bug: Exception | None = None
        """What the rules raised, if that is why."""
        self.passed: list[Checkpoint] = []
        """The states on its way that are worth keeping as snapshots."""

    def take(self, record: Record) -> Fact:
        version, body, hash, _ = record
        try:
            if chain(self._hash, self.stream, version, body) != hash:
                raise Unreadable(
                    "its hash does not follow from its bytes and the event before",
                    code="wrong_hash",
                )
            if history := self.history:
                fact = fact_in(record, history.game)
                history.apply(fact, member_in(record))
            else:
                fact = self._open(record)
        # Damage and bugs in the rules alike must stop this game only.
        except Exception as error:
            self.bug = None if isinstance(error, ValidationError | ScorelogError) else error
            raise self._failure(
                f'Event {version} of "{self.stream}" cannot be folded: {cause_of(error)}.'
            ) from error
        self._hash = hash
        if version >= FIRST_SNAPSHOT and not version % SNAPSHOT_EVERY:
            self.passed.append(self.checkpoint())
        return fact

    def take_all(self, records: Iterable[Record]) -> "Fold":
        """Fold records as far as that goes. An event is never skipped."""
        try:
            for record in paced(records):
                self.take(record)
        except Unreadable as error:
            self.stuck = str(error)
        return self

    @property
    def lacks_plugin(self) -> bool:
        return self.kind is not None and self.kind not in self._plugins.kinds

    @property
    def reached(self) -> Checkpoint | None:
        history = self.history
        return Checkpoint.of(self.stream, history, self.opened_at, self._hash) if history else None

    def checkpoint(self) -> Checkpoint:
        """Where the fold stands, provided that it found the game and got through."""
        if self.stuck:
            raise self._failure(self.stuck)
        if not (reached := self.reached):
            raise no_such_stream(self.stream)
        return reached

    def _failure(self, reason: str) -> Unreadable:
        if self.lacks_plugin:
            return Unreadable(reason, code="plugin_missing", game=self.stream, kind=self.kind)
        return Unreadable(reason, code="game_stuck", game=self.stream)

    def _open(self, record: Record) -> Fact:
        kind = kind_opened_by(record)
        if record.version != 1 or kind is None:
            raise Unreadable("it does not open a game", code="not_an_opening")
        self.kind, self.opened_at = kind, record.fields()["at"]
        if self.lacks_plugin:
            raise Unreadable(
                f'no plug-in brings its kind of game, "{kind}". The events are safe, and the '
                "game comes back with the plug-in",
                code="plugin_missing",
                kind=kind,
            )
        game = self._plugins.kinds[kind]
        fact = fact_in(record, game)
        assert isinstance(fact.event, Opened), "it is not an opening"
        self.history = History.begin(game, fact.event)
        return fact


def cause_of(error: Exception) -> str:
    """Say why an event cannot be read or folded, for the end of a sentence."""
    if isinstance(error, ValidationError):
        return describe(error.errors()).rstrip(".")
    return (
        str(error).rstrip(".") if isinstance(error, ScorelogError) else f"the rules raise {error!r}"
    )


def catch_up(
    store: EventStore, starts: Mapping[str, Checkpoint | None], snapshots: Snapshots = no_snapshots
) -> Iterator[Fold]:
    """Fold each stream to its end, from its checkpoint if that will do, or else from earlier."""
    firsts = {stream: start.version if start else 1 for stream, start in starts.items()}
    for (stream, start), records in zip(starts.items(), store.read_tails(firsts), strict=True):
        if start:
            yield _resumed(start, records) or next(
                refolds(store, stream, None, snapshots(stream, start.version))
            )
        else:
            yield Fold(stream, None, store.plugins).take_all(records)


def refolds(
    store: EventStore, stream: str, last: int | None, starts: Iterable[Checkpoint]
) -> Iterator[Fold]:
    """Fold as far as `last` from each start that will do, and finally from the opening."""
    for start in starts:
        if fold := _resumed(start, store.read(stream, start.version, last)):
            yield fold
    yield Fold(stream, None, store.plugins).take_all(store.read(stream, last=last))


def _resumed(start: Checkpoint, records: Iterator[Record]) -> Fold | None:
    """Fold on from a start, unless the stream was rewound or an undo reaches behind it."""
    known = next(records, None)
    if not known or known.hash != start.hash:
        return None
    fold = Fold(start.stream, start).take_all(records)
    return None if fold.stuck else fold


def fold_to(
    store: EventStore, stream: str, version: int, snapshots: Snapshots = no_snapshots
) -> Fold:
    nearby = snapshots(stream, min(version, store.version(stream)))
    fold = next(refolds(store, stream, version, nearby))
    reached = fold.checkpoint().version
    if reached != version:
        raise NotFound(
            f'The game "{stream}" has no version {version}; its latest is {reached}.',
            code="no_such_version",
            game=stream,
            version=version,
            current=reached,
        )
    return fold


def fold_until(
    store: EventStore, stream: str, time: datetime, snapshots: Snapshots = no_snapshots
) -> Fold:
    """Fold the events that were stored by `time`, which is in UTC unless it has an offset."""
    time = time if time.tzinfo else time.replace(tzinfo=UTC)

    def is_later(version: int) -> bool:
        stored_at = next(map(time_of, store.read(stream, version, version)), None)
        return stored_at is not None and stored_at > time  # The fold will name any damage.

    head = store.version(stream)
    version = bisect_right(range(1, head + 1), False, key=is_later)
    if head and not version:
        detail = f'The game "{stream}" had not been opened by {time.isoformat()}.'
        raise NotFound(detail, code="not_yet_opened", game=stream)
    return next(refolds(store, stream, version, snapshots(stream, version)))


def facts_of(store: EventStore, stream: str, kind: str) -> list[Fact]:
    """Every event of a game that must be of one kind."""
    fold = Fold(stream, None, store.plugins)
    facts = [fold.take(record) for record in paced(store.read(stream))]
    if fold.checkpoint().game.kind != kind:
        raise NotFound(
            f'"{stream}" is not a {kind} game.', code="wrong_kind", game=stream, expected=kind
        )
    return facts
