"""The event store: append, and read back."""

import logging
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, Literal, NamedTuple

from redis import Redis

from scorelog.domain.errors import Unavailable
from scorelog.domain.tuples import made
from scorelog.services.plugins import INSTALLED, Plugins
from scorelog.services.store import keys
from scorelog.services.store.connection import Call, load_script, run_each
from scorelog.services.store.records import (
    FORMAT_VERSION,
    Record,
    kind_opened_by,
    require_known_format,
)

PAGE = 2_000
REPLICA_WAIT_MS = 2_000
FORMAT_RAISED = f"The store now has format {FORMAT_VERSION}, which earlier releases do not open."

log = logging.getLogger(__name__)


Show = Callable[[Any], object]
"""Adds to a transaction the commit of a view that a game's writer has made."""


class Append(NamedTuple):
    stream: str
    command_id: str
    fingerprint: str
    previous: bytes
    """The hash of the event before the first of `records`."""
    records: Sequence[Record]
    cursor: str = "*"
    show: Show | None = None


class Receipt(NamedTuple):
    """What a command id was first used for."""

    fingerprint: str
    version: int
    stream: str


class Pointer(NamedTuple):
    """An append, as the feed lists it."""

    cursor: str
    stream: str
    first: int
    last: int
    command_id: str


Outcome = Literal["stored", "conflict"] | Receipt


class Deposed(BaseException):
    """Another worker has taken over the commands queue, and the job is that worker's now.

    It is no failure of the job, so like a cancellation it passes every `except Exception`.
    """


class EventStore:
    def __init__(
        self,
        redis: Redis,
        wake: Callable[[], None],
        replicas: int = 0,
        plugins: Plugins = INSTALLED,
    ) -> None:
        self.plugins = plugins
        """They bring the games whose events this process can decode."""
        self._redis: Any = redis
        self._wake = wake
        self._replicas = replicas
        self._script = load_script(redis, __package__, "append.lua")
        # redis-py would build a dict for each entry, which is a tenth of the cost of a replay.
        redis.set_response_callback("XRANGE", lambda entries, **options: entries)

    def prepare(self) -> bool:
        """Record the format, refuse a newer one, and say whether the store is new."""
        stored = self._redis.get(keys.FORMAT)
        require_known_format(int(stored or 0), "The store")
        if stored is None:
            return bool(self._redis.set(keys.FORMAT, FORMAT_VERSION, nx=True))
        if int(stored) < FORMAT_VERSION:
            self._redis.set(keys.FORMAT, FORMAT_VERSION)
            log.warning(FORMAT_RAISED)
        return False

    def require_writable(self) -> None:
        """Only a real write shows whether Redis can still sync one."""
        self._redis.incr(keys.BARRIER)

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        """Each is atomic and stands alone. Together they take one round trip and one sync.

        With the token of a `lease`, nothing is stored once another worker has taken the queue over.
        """
        calls = [_call(append, lease) for append in appends]
        if shows := [append.show for append in appends if append.show]:
            return self._transact(appends, calls, shows)
        return self._outcomes(appends, run_each(self._redis, self._script, calls))

    def append_in_order(self, appends: Sequence[Append], lease: str = "") -> int:
        """Store appends up to the first that conflicts or repeats, and return how many that is."""
        calls = [_call(append, lease, str(place)) for place, append in enumerate(appends)]
        return count_stored(self._transact(appends, calls))

    def _transact(
        self, appends: Sequence[Append], calls: Sequence[Call], shows: Sequence[Show] = ()
    ) -> list[Outcome]:
        """Nobody writes between these appends, and no worker sees a mark that a view clears."""
        with self._redis.pipeline() as transaction:
            for call in calls:
                self._script(*call, client=transaction)
            for show in shows:
                show(transaction)
            *replies, unfolded = transaction.delete(keys.BATCH).scard(keys.UNFOLDED).execute()
        return self._outcomes(appends, replies[: len(calls)], any_marked=bool(unfolded))

    def _outcomes(
        self, appends: Sequence[Append], replies: list[Any], any_marked: bool = True
    ) -> list[Outcome]:
        if [b"deposed"] in replies:
            raise Deposed
        if any_marked and [b"stored", 1] in replies:
            self._wake()
        self.await_replicas()
        return [_outcome(append, reply) for append, reply in zip(appends, replies, strict=True)]

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        """Replace damaged or lost events with their true bytes, and restate the stream."""
        key, copy = keys.stream(stream), f"{keys.MENDING}:{secrets.token_hex(4)}"

        def replace(transaction: Any) -> None:
            records = {record.version: record for record in (*self.read(stream), *sound)}
            transaction.multi()
            for version, body, hash, sealed in sorted(records.values()):
                fields = {"e": body, "h": hash} | ({"s": sealed} if sealed else {})
                transaction.xadd(copy, fields, f"{version}-0")
            transaction.rename(copy, key).sadd(keys.UNFOLDED, stream).incr(keys.RESTATEMENTS)

        self._redis.transaction(replace, key)
        self._wake()
        self.await_replicas()

    def restate(self) -> None:
        """Say that some stream's state has changed with no new event.

        Projections across games are then rebuilt, and processes forget the states that they knew.
        """
        self._redis.incr(keys.RESTATEMENTS)

    def count_restatements(self) -> int:
        return int(self._redis.get(keys.RESTATEMENTS) or 0)

    def await_replicas(self) -> None:
        """Return once enough replicas have all that is stored now, if any are asked for."""
        if not self._replicas:
            return
        # WAIT covers its own connection's writes, and a repeated command has made none.
        with self._redis.pipeline(transaction=False) as pipeline:
            pipeline.incr(keys.BARRIER).execute_command("WAIT", self._replicas, REPLICA_WAIT_MS)
            _, confirmed = pipeline.execute()
        if confirmed < self._replicas:
            raise Unavailable(
                f"{confirmed} of {self._replicas} replicas have the write, so it is not "
                "acknowledged. Send it again with the same idempotency key.",
                code="not_replicated",
                confirmed=confirmed,
                needed=self._replicas,
            )

    def receipts(self, asked: Sequence[tuple[str, str, bool]]) -> list[Receipt | None]:
        """For each stream, command id and whether it is an opening's."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, command_id, opening in asked:
                pipeline.hget(keys.receipts(stream, opening=opening), command_id)
            found = zip(asked, pipeline.execute(), strict=True)
        return [_receipt(stream, text) if text else None for (stream, _, _), text in found]

    def version(self, stream: str) -> int:
        return int(self._redis.xlen(keys.stream(stream)))

    def read(self, stream: str, first: int = 1, last: int | None = None) -> Iterator[Record]:
        while last is None or first <= last:
            entries = self._redis.xrange(keys.stream(stream), first, last or "+", PAGE)
            page = _records(entries)
            yield from page
            if len(page) < PAGE:
                return
            first = page[-1].version + 1

    def read_ranges(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[Record]]:
        """Several streams in one round trip, each from a first version to a last."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, first, last in ranges:
                pipeline.xrange(keys.stream(stream), first, last)
            return [_records(entries) for entries in pipeline.execute()]

    def read_tails(self, firsts: Mapping[str, int]) -> list[Iterator[Record]]:
        """Several streams to their ends. The first page of each comes in one round trip."""

        def tail(stream: str, page: list[Record]) -> Iterator[Record]:
            yield from page
            if len(page) == PAGE:
                yield from self.read(stream, page[-1].version + 1)

        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, first in firsts.items():
                pipeline.xrange(keys.stream(stream), first, "+", PAGE)
            return list(map(tail, firsts, map(_records, pipeline.execute())))

    def feed(self, start: str = "-", end: str = "+", count: int = PAGE) -> list[Pointer]:
        """`start` and `end` are cursors. `(` before one leaves its own entry out."""
        return [
            Pointer(id.decode(), stream.decode(), int(first), int(last), command_id.decode())
            for id, (_, stream, _, first, _, last, _, command_id) in self._redis.xrange(
                keys.FEED, start, end, count
            )
        ]

    def feed_after(self, cursor: str, head: str) -> Iterator[Pointer]:
        """Every append as far as `head`, read a page at a time."""
        while pointers := self.feed(f"({cursor}", head):
            yield from pointers
            cursor = pointers[-1].cursor

    def feed_head(self) -> str:
        last = self._redis.xrevrange(keys.FEED, count=1)
        return str(last[0][0].decode()) if last else "0-0"

    def count_appends(self) -> int:
        return int(self._redis.xlen(keys.FEED))

    def streams(self, prefix: str = "") -> list[str]:
        found = self._redis.scan_iter(f"{keys.stream(prefix)}*", count=5_000)
        return sorted({key.decode().removeprefix(keys.STREAM_PREFIX) for key in found})

    def kinds_of(self, streams: Sequence[str]) -> list[str | None]:
        openings = self.read_ranges([(stream, 1, 1) for stream in streams])
        return [kind_opened_by(found[0]) if found else None for found in openings]

    def unfolded(self, most: int) -> list[str]:
        """Drawn at random, so that workers on one backlog seldom pick the same."""
        return [name.decode() for name in self._redis.srandmember(keys.UNFOLDED, most)]

    def all_unfolded(self) -> set[str]:
        return {name.decode() for name in self._redis.smembers(keys.UNFOLDED)}

    def still_unfolded(self, streams: Sequence[str]) -> list[str]:
        marks = self._redis.smismember(keys.UNFOLDED, streams) if streams else []
        return list(compress(streams, marks))

    def count_unfolded(self) -> int:
        return int(self._redis.scard(keys.UNFOLDED))

    def ask_for_fold(self, stream: str, *more: str) -> None:
        if self._redis.sadd(keys.UNFOLDED, stream, *more):
            self._wake()

    def cancel_fold(self, stream: str) -> None:
        self._redis.srem(keys.UNFOLDED, stream)


def position_of(cursor: str) -> tuple[int, int]:
    """Return a feed cursor as its milliseconds and its sequence, which sort as the feed does."""
    milliseconds, _, sequence = cursor.partition("-")
    return int(milliseconds), int(sequence)


def seconds_since(cursor: str) -> float:
    """Return the age of the feed's entry with this cursor."""
    return max(0, time.time() - position_of(cursor)[0] / 1e3)


def count_stored(outcomes: Sequence[Outcome]) -> int:
    """Return how many come before the first that is not stored."""
    return next((at for at, outcome in enumerate(outcomes) if outcome != "stored"), len(outcomes))


def _call(append: Append, lease: str, place: str = "") -> Call:
    stream, command_id, fingerprint, previous, records, cursor, _ = append
    expected = records[0].version - 1
    args: list[str | bytes | int] = [stream, command_id, fingerprint, expected, previous, cursor]
    args += [records[0].sealed or b"", lease, place]
    args += [hash + body for _, body, hash, _ in records]
    receipts = keys.receipts(stream, opening=expected == 0)
    shared = (keys.FEED, keys.UNFOLDED, keys.HOLDER, keys.BATCH)
    return Call((keys.stream(stream), receipts, *shared), args)


def _outcome(append: Append, reply: list[Any]) -> Outcome:
    if reply[0] == b"repeat":
        return _receipt(append.stream, reply[1])
    return "stored" if reply[0] == b"stored" else "conflict"


def _receipt(stream: str, text: bytes) -> Receipt:
    fingerprint, version, *opened = text.decode().split()
    return Receipt(fingerprint, int(version), opened[0] if opened else stream)


def _records(entries: list[tuple[bytes, list[bytes]]]) -> list[Record]:
    """An entry's fields come as a flat list: `e`, the body, `h`, the hash, and perhaps `s`."""
    return [
        made(Record, (int(id.partition(b"-")[0]), fields[1], fields[3], None))
        if len(fields) == 4
        else _rare_record(id, fields)
        for id, fields in entries
    ]


def _rare_record(id: bytes, fields: list[bytes]) -> Record:
    named = dict(zip(fields[::2], fields[1::2], strict=True))
    return Record(
        int(id.partition(b"-")[0]), named.get(b"e", b""), named.get(b"h", b""), named.get(b"s")
    )
