"""Writing the store, or one game, as JSON Lines."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from more_itertools import chunked, constrained_batches

from scorelog.services.base.streams import no_such_stream
from scorelog.services.store import lines
from scorelog.services.store.event_store import PAGE, Append, EventStore
from scorelog.services.store.records import GENESIS
from scorelog.services.verification.signatures import SigningKey, statement


def export(store: EventStore, key: SigningKey | None = None) -> Iterator[bytes]:
    """Yield a backup of all up to the feed's head as it is now, which no later write changes."""
    return _file("export", _appends(store, store.feed_head()), key)


def receipt(
    store: EventStore, stream: str, key: SigningKey | None = None, games: Sequence[str] = ()
) -> Iterator[bytes]:
    """Yield a stream's events as a file for anyone, with no sealed part or command ids.

    A competition's comes with its `games`.
    """
    heads = {name: store.version(name) for name in (stream, *games)}
    if not heads[stream]:
        raise no_such_stream(stream)

    def pages() -> Iterator[Append]:
        for name, head in heads.items():
            previous = GENESIS
            for page in chunked(store.read(name, last=head), PAGE):
                records = [record._replace(sealed=None) for record in page]
                yield Append(name, "", "", previous, records, cursor="")
                previous = records[-1].hash

    return _file("receipt", pages(), key)


def _file(
    content: lines.Content, appends: Iterable[Append], key: SigningKey | None
) -> Iterator[bytes]:
    digest, events = sha256(), 0
    chunk = bytearray(lines.header(content))
    for append in appends:
        events += len(append.records)
        for piece in lines.pieces_of(append):
            chunk += piece
            if len(chunk) > 1 << 18:
                digest.update(chunk)
                yield bytes(chunk)
                chunk.clear()
    digest.update(chunk)
    signature = key.sign(statement(content, events, digest.hexdigest())) if key else None
    yield bytes(chunk) + lines.footer(events, digest.hexdigest(), signature)


def _appends(store: EventStore, head: str) -> Iterator[Append]:
    for pointers in constrained_batches(
        store.feed_after("0-0", head), PAGE, 500, lambda p: p.last - p.first + 1, strict=False
    ):
        # The event before an append gives the hash that it follows.
        pages = store.read_ranges([(p.stream, p.first - 1, p.last) for p in pointers])
        commands = store.stored_commands([(p.stream, p.command_id, p.first == 1) for p in pointers])
        for pointer, page, command in zip(pointers, pages, commands, strict=True):
            cursor, stream, first, _, command_id, _ = pointer
            records = [record for record in page if record.version >= first]
            previous = page[0].hash if len(page) > len(records) else GENESIS
            fingerprint = command.fingerprint if command else "0"
            if records:
                yield Append(stream, command_id, fingerprint, previous, records, cursor)
