"""An event as bytes, and the hash that chains it to the one before."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from scorelog.domain.corrections import Correction, Undone
from scorelog.domain.errors import Unreadable
from scorelog.domain.game import Fact, Game
from scorelog.domain.messages import Event, Opened
from scorelog.domain.tuples import made
from scorelog.services.base import limits
from scorelog.services.base.plugins import NAME_PATTERN

FORMAT_VERSION = 4
GENESIS = bytes(32)

# What differs from one event to the next comes first, so that the rest is parsed only once.
_BODY = b'{"at":"%s","command":%d,%s%s'
_REST = b'"type":"%s","schema":%d,"data":%s}'
_HEAD = re.compile(rb'\{"at":"[^"]*+","command":(\d{1,9}+),(?:"by":"(p-[0-9a-f]{16})",)?+')
_TIME = re.compile(rb'\{"at":"(\d{4}-\d\d-\d\dT[\d:.]{8,15}Z)"')


class Record(NamedTuple):
    version: int
    body: bytes
    hash: bytes
    sealed: bytes | None = None

    def fields(self) -> dict[str, Any]:
        parsed: dict[str, Any] = from_json(self.body)
        return parsed


def require_known_format(version: int, where: str) -> None:
    if version > FORMAT_VERSION:
        raise Unreadable(
            f"{where} has format {version}, and this scorelog knows formats up to "
            f"{FORMAT_VERSION}. Upgrade scorelog.",
            code="newer_format",
            format=version,
            known=FORMAT_VERSION,
        )


def last_version_for(event: Event | None) -> int:
    """Return how late in a game an event may come. A full game keeps room for corrections."""
    return limits.EVENTS_A_GAME + limits.CORRECTIONS_BEYOND * isinstance(event, Correction)


def chain(previous: bytes, stream: str, version: int, body: bytes) -> bytes:
    return sha256(f"{previous.hex()}\n{stream}\n{version}\n".encode() + body).digest()


def encode(
    stream: str, previous: bytes, facts: Sequence[Fact], at: datetime, by: str | None = None
) -> list[Record]:
    time, author = timestamp(at).encode(), b'"by":"%s",' % by.encode() if by else b""
    distinct = {id(event): event for _, _, event in facts}
    rests = {identity: _rest(event) for identity, event in distinct.items()}
    records = []
    for version, command, event in facts:
        body = _BODY % (time, command, author, rests[id(event)])
        if len(body) > (most := _most_bytes(version)):
            detail = f"An event is at most {{n}} bytes, not {len(body):,}."
            raise limits.over(most, detail, code="event_too_large")
        previous = chain(previous, stream, version, body)
        records.append(made(Record, (version, body, previous, None)))
    if isinstance(opened := facts[0].event, Opened) and opened.sealed:
        records[0] = records[0]._replace(sealed=opened.sealed.encode())
    return records


def _most_bytes(version: int) -> int:
    return limits.OPENING_BYTES if version == 1 else limits.EVENT_BYTES


def _rest(event: Event) -> bytes:
    data = to_json(event, exclude_none=True)
    return _REST % (type(event).__name__.encode(), event.schema_version, data)


def kind_opened_by(record: Record) -> str | None:
    """Return the kind of game that a stream's first record names, unless it is damaged."""
    if len(record.body) > limits.OPENING_BYTES:
        return None
    with suppress(ValueError, KeyError, TypeError):
        if re.fullmatch(NAME_PATTERN, kind := record.fields()["data"]["kind"]):
            return str(kind)
    return None


def fact_in(record: Record, game: Game[Any]) -> Fact:
    """Decode a record as an event of `game`."""
    version, body, _, _ = record
    if len(body) > _most_bytes(version) or not (head := _HEAD.match(body)):
        raise Unreadable("it is not in the form of an event", code="not_an_event")
    rest = body[head.end() :]
    read = _short_event if len(rest) < 200 else _event
    return made(Fact, (version, int(head[1]), read(game, rest)))


def member_in(record: Record) -> str | None:
    """Return the id of the member whose key made an event, if one did."""
    head = record.body.find(b'"by":') > 0 and _HEAD.match(record.body)  # `in` is much slower.
    return head[2].decode() if head and head[2] else None


def tells_of_erasure(record: Record) -> bool:
    """Whether an event says that those before it were rewritten, which needs no plug-in to tell."""
    return record.body.partition(b',"schema":')[0].endswith(b'"type":"NameErased"')


def undone_to(records: Iterable[Record]) -> set[int]:
    """Return the versions that these events' undos return to, which needs no plug-in to tell."""
    versions = set()
    for record in records:
        if b'"Undone"' in record.body:
            with suppress(ValueError, KeyError, TypeError):
                versions.add(Undone.model_validate(record.fields()["data"]).to)
    return versions


def time_of(record: Record) -> datetime | None:
    """Return when an event was stored, unless it is damaged."""
    with suppress(ValueError):
        if found := _TIME.match(record.body):
            return datetime.fromisoformat(found[1].decode())
    return None


def timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def _event(game: Game[Any], rest: bytes) -> Event:
    fields = from_json(b"{" + rest)
    if fields.keys() != {"type", "schema", "data"}:
        raise Unreadable("it is not in the form of an event", code="not_an_event")
    model = game.event_types.get(fields["type"])
    if model is None or fields["schema"] > model.schema_version:
        raise Unreadable(
            f"this release does not know {fields['type']} of schema {fields['schema']}",
            code="unknown_event",
            type=fields["type"],
            schema=fields["schema"],
        )
    data = fields["data"]
    for older in range(fields["schema"], model.schema_version):
        data = model.upgrade(data, older)
    return model.model_validate(data)


_short_event = lru_cache(maxsize=16_384)(_event)
