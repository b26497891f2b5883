"""The event store on a Redis server, in which each stream is a Redis stream."""

import logging
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from more_itertools import constrained_batches
from redis import Redis

from scorelog.domain.errors import Unavailable
from scorelog.domain.tuples import made
from scorelog.services.base import keys
from scorelog.services.base.connection import Call, load_script, run_each
from scorelog.services.base.plugins import INSTALLED, Plugins
from scorelog.services.store.event_store import (
    FORMAT_RAISED,
    PAGE,
    Append,
    Deposed,
    EventStore,
    Outcome,
    Pointer,
    Rewrite,
    Show,
    StoredCommand,
    count_stored,
)
from scorelog.services.store.marks import Marks
from scorelog.services.store.records import FORMAT_VERSION, Record, require_known_format

REPLICA_WAIT_MS = 2_000

log = logging.getLogger(__name__)


class RedisEventStore(EventStore):
    def __init__(
        self,
        redis: Redis,
        wake: Callable[[], None],
        replicas: int = 0,
        plugins: Plugins = INSTALLED,
    ) -> None:
        self.plugins = plugins
        self.marks = Marks(redis, wake)
        self._redis: Any = redis
        self._replicas = replicas
        self._script = load_script(redis, __package__, "append.lua")
        self._rewrite = load_script(redis, __package__, "rewrite.lua")
        # redis-py would build a dict for each entry, which is a tenth of the cost of a replay.
        redis.set_response_callback("XRANGE", lambda entries, **options: entries)

    def prepare(self) -> bool:
        stored = self._redis.get(keys.FORMAT)
        require_known_format(int(stored or 0), "The store")
        if stored is None:
            return bool(self._redis.set(keys.FORMAT, FORMAT_VERSION, nx=True))
        if int(stored) < FORMAT_VERSION:
            self._redis.set(keys.FORMAT, FORMAT_VERSION)
            log.warning(FORMAT_RAISED)
        return False

    def require_writable(self) -> None:
        self._redis.incr(keys.BARRIER)

    def append(self, appends: Sequence[Append], lease: str = "") -> list[Outcome]:
        calls = [_call(append, lease) for append in appends]
        if shows := [append.show for append in appends if append.show]:
            return self._transact(appends, calls, shows)
        return self._outcomes(appends, run_each(self._redis, self._script, calls))

    def append_in_order(self, appends: Sequence[Append], lease: str = "") -> int:
        calls = [_call(append, lease, str(place)) for place, append in enumerate(appends)]
        return count_stored(self._transact(appends, calls))

    def _transact(
        self, appends: Sequence[Append], calls: Sequence[Call], shows: Sequence[Show] = ()
    ) -> list[Outcome]:
        """Append in one transaction, so that no worker sees a mark that a view then clears."""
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
            self.marks.wake()
        self.await_replicas()
        return [_outcome(append, reply) for append, reply in zip(appends, replies, strict=True)]

    def put_back(self, stream: str, sound: Sequence[Record]) -> None:
        key, copy = keys.stream(stream), f"{keys.MENDING}:{secrets.token_hex(4)}"

        def replace(transaction: Any) -> None:
            records = {record.version: record for record in (*self.read(stream), *sound)}
            transaction.multi()
            for version, body, hash, sealed in sorted(records.values()):
                fields = {"e": body, "h": hash} | ({"s": sealed} if sealed else {})
                transaction.xadd(copy, fields, f"{version}-0")
            transaction.rename(copy, key).sadd(keys.UNFOLDED, stream).incr(keys.RESTATEMENTS)

        self._redis.transaction(replace, key)
        self.marks.wake()
        self.await_replicas()

    def rewrite(self, rewrites: Sequence[Rewrite]) -> None:
        copies = f"{keys.MENDING}:{secrets.token_hex(4)}:"
        batch: Sequence[Rewrite]
        for batch in constrained_batches(rewrites, PAGE, 50, lambda it: len(it.records), False):
            copied = {rewrite.stream: 0 for rewrite in batch}
            while batch:
                batch = self._try_rewriting(batch, copies, copied)

    def _try_rewriting(
        self, batch: Sequence[Rewrite], copies: str, copied: dict[str, int]
    ) -> tuple[Rewrite, ...]:
        """Return those that were played on meanwhile. Their next try sends only the new events."""
        tails = self.read_tails({rewrite.stream: len(rewrite.records) for rewrite in batch})
        tried, endings = [], []
        with self._redis.pipeline() as transaction:
            for rewrite, (first, *later) in zip(batch, map(list, tails), strict=True):
                (stream, was, records, complete), done = rewrite, copied[rewrite.stream]
                if first.hash == was and done < len(records) + len(later):
                    rewritten, ending = complete(later)
                    events = [hash + body for _, body, hash, _ in [*records, *rewritten][done:]]
                    args: list[Any] = [
                        [first, *later][-1].hash,
                        done,
                        records[0].sealed or b"",
                        *events,
                    ]
                    self._rewrite([keys.stream(stream), copies + stream], args, client=transaction)
                    self._script(*_call(ending, ""), client=transaction)
                    copied[stream] += len(events)
                    tried.append(rewrite)
                    endings.append(ending)
            outcomes = self._outcomes(endings, transaction.execute()[1::2])
        return tuple(
            it for it, outcome in zip(tried, outcomes, strict=True) if outcome == "conflict"
        )

    def await_replicas(self) -> None:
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

    def stored_commands(self, asked: Sequence[tuple[str, str, bool]]) -> list[StoredCommand | None]:
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, command_id, opening in asked:
                pipeline.hget(keys.command_ids(stream, opening=opening), command_id)
            found = zip(asked, pipeline.execute(), strict=True)
        return [_stored_command(stream, text) if text else None for (stream, _, _), text in found]

    def version(self, stream: str) -> int:
        return int(self._redis.xlen(keys.stream(stream)))

    def versions(self, streams: Sequence[str]) -> list[int]:
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream in streams:
                pipeline.xlen(keys.stream(stream))
            return list(pipeline.execute())

    def read(self, stream: str, first: int = 1, last: int | None = None) -> Iterator[Record]:
        while last is None or first <= last:
            entries = self._redis.xrange(keys.stream(stream), first, last or "+", PAGE)
            page = _records(entries)
            yield from page
            if len(page) < PAGE:
                return
            first = page[-1].version + 1

    def read_ranges(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[Record]]:
        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, first, last in ranges:
                pipeline.xrange(keys.stream(stream), first, last)
            return [_records(entries) for entries in pipeline.execute()]

    def read_tails(self, firsts: Mapping[str, int]) -> list[Iterator[Record]]:
        def tail(stream: str, page: list[Record]) -> Iterator[Record]:
            yield from page
            if len(page) == PAGE:
                yield from self.read(stream, page[-1].version + 1)

        with self._redis.pipeline(transaction=False) as pipeline:
            for stream, first in firsts.items():
                pipeline.xrange(keys.stream(stream), first, "+", PAGE)
            return list(map(tail, firsts, map(_records, pipeline.execute())))

    def feed(self, start: str = "-", end: str = "+", count: int = PAGE) -> list[Pointer]:
        return [
            Pointer(
                id.decode(),
                stream.decode(),
                int(first),
                int(last),
                command_id.decode(),
                bool(restored),
            )
            for id, (_, stream, _, first, _, last, _, command_id, *restored) in self._redis.xrange(
                keys.FEED, start, end, count
            )
        ]

    def feed_head(self) -> str:
        last = self._redis.xrevrange(keys.FEED, count=1)
        return str(last[0][0].decode()) if last else "0-0"

    def count_appends(self) -> int:
        return int(self._redis.xlen(keys.FEED))

    def streams(self, prefix: str = "") -> list[str]:
        found = self._redis.scan_iter(f"{keys.stream(prefix)}*", count=5_000)
        return sorted({key.decode().removeprefix(keys.STREAM_PREFIX) for key in found})


def _call(append: Append, lease: str, place: str = "") -> Call:
    stream, command_id, fingerprint, previous, records, cursor, _, restored = append
    expected = records[0].version - 1
    args: list[str | bytes | int] = [stream, command_id, fingerprint, expected, previous, cursor]
    args += [records[0].sealed or b"", lease, place, int(restored)]
    args += [hash + body for _, body, hash, _ in records]
    command_ids = keys.command_ids(stream, opening=expected == 0)
    shared = (keys.FEED, keys.UNFOLDED, keys.HOLDER, keys.BATCH)
    return Call((keys.stream(stream), command_ids, *shared), args)


def _outcome(append: Append, reply: list[Any]) -> Outcome:
    if reply[0] == b"repeat":
        return _stored_command(append.stream, reply[1])
    return "stored" if reply[0] == b"stored" else "conflict"


def _stored_command(stream: str, text: bytes) -> StoredCommand:
    fingerprint, version, *opened = text.decode().split()
    return StoredCommand(fingerprint, int(version), opened[0] if opened else stream)


def _records(entries: list[tuple[bytes, list[bytes]]]) -> list[Record]:
    """Read entries whose fields are a flat list: `e`, the body, `h`, the hash, and perhaps `s`."""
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
