"""Appends as JSON Lines: the one format of journals, exports and receipts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple, NotRequired

from more_itertools import sliced
from pydantic import BaseModel, ConfigDict, Field, ValidationError, with_config
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from scorelog.domain.errors import Unreadable
from scorelog.domain.messages import describe
from scorelog.services.base import limits
from scorelog.services.base.streams import STREAM_PATTERN
from scorelog.services.store.event_store import Append
from scorelog.services.store.records import FORMAT_VERSION, Record, require_known_format

Content = Literal["journal", "export", "receipt"]
FOOTER_START = b'{"count":'
_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
_MOST_EVENTS = limits.EVENTS_A_GAME + limits.CORRECTIONS_BEYOND


# Parsing takes far more memory than a line's length, unless the line has the shape of an append:
# a few plain fields, and a list of events that have a few each.
_SHORT_LINE = 64 * 1024
_TEXT = rb'"(?:[^"\\]++|\\.)*+"'
_FIELD = rb"\s*+%s\s*+:\s*+(?:%s|\w++)\s*+,?" % (_TEXT, _TEXT)
_EVENTS = rb'\s*+"events"\s*+:\s*+\[(?:\s*+\{(?:%s){0,4}+\}\s*+,?){0,%d}+\]\s*+,?' % (
    _FIELD,
    _MOST_EVENTS,
)
_SHAPE = re.compile(rb"\{(?:%s){0,8}+%s(?:%s){0,8}+\}\s*+" % (_FIELD, _EVENTS, _FIELD))


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


@with_config(_Line.model_config)
class _Event(TypedDict):
    """An event in a line. It is no model, of which a journal would need one an event."""

    body: str
    hash: _Hash
    sealed: NotRequired[Annotated[str, Field(max_length=limits.EVENT_BYTES)] | None]


class _Append(_Line):
    stream: Annotated[str, Field(pattern=f"^{STREAM_PATTERN}$")]
    version: Annotated[int, Field(ge=1, le=_MOST_EVENTS)]
    previous: _Hash
    events: Annotated[list[_Event], Field(min_length=1, fail_fast=True)]
    # A receipt leaves these out.
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,19}-[0-9]{1,19}$")] = ""
    command_id: Annotated[str, Field(max_length=400)] = ""
    fingerprint: Annotated[str, Field(pattern=r"^[0-9a-f]{1,64}$")] = ""
    # Only a journal has this.
    restored: bool = False


class Outline(NamedTuple):
    """An append without its events."""

    stream: str
    command_id: str
    fingerprint: str
    cursor: str
    first: int
    last: int
    hash: bytes
    """That of its last event."""
    restored: bool = False

    @classmethod
    def of(cls, append: Append) -> "Outline":
        first, last = append.records[0], append.records[-1]
        return cls(
            *append[:3], append.cursor, first.version, last.version, last.hash, append.restored
        )


def header(content: Content) -> bytes:
    return _line({"scorelog": content, "format": FORMAT_VERSION})


def read_header(text: bytes, where: str) -> str:
    """What the file says that it holds."""
    try:
        fields = json.loads(text[:_SHORT_LINE])
        content, version = str(fields["scorelog"]), int(fields["format"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise Unreadable(
            f"{where} does not begin with a scorelog header, in UTF-8.",
            code="header_missing",
            where=where,
        ) from None
    require_known_format(version, where)
    return content


def footer(events: int, digest: str, signature: str | None = None) -> bytes:
    signed = {} if signature is None else {"signature": signature}
    return _line({"count": events, "sha256": digest} | signed)


def signature_in(footer: bytes) -> str | None:
    with suppress(ValueError):
        if isinstance(found := from_json(footer[:_SHORT_LINE]).get("signature"), str):
            return found
    return None


def whole_line_in(tail: bytes) -> bytes:
    """Return the line that a journal's torn end begins with, if all but its line feed is there."""
    line = tail.partition(b"\0")[0].rstrip(b"\n")
    with suppress(ValueError):
        if len(line) <= _SHORT_LINE or _SHAPE.fullmatch(line):
            from_json(line)
            return line + b"\n"
    return b""


def append_line(append: Append) -> bytes:
    return b"".join(pieces_of(append))


def pieces_of(append: Append) -> Iterator[bytes]:
    """Yield an append's line piece by piece, since it can be megabytes long."""
    fields = {
        "cursor": append.cursor,
        "stream": append.stream,
        "command_id": append.command_id,
        "fingerprint": append.fingerprint,
        "version": append.records[0].version,
        "previous": append.previous.hex(),
        "restored": append.restored,
    }
    opening = (
        to_json({name: value for name, value in fields.items() if value})[:-1] + b',"events":['
    )
    for some in sliced(append.records, 200):
        events = [
            {"body": body.decode(errors="replace"), "hash": hash.hex()}
            | ({"sealed": sealed.decode()} if sealed else {})
            for _, body, hash, sealed in some
        ]
        yield opening + to_json(events)[1:-1]
        opening = b","
    yield b"]}\n"


def read_append(text: bytes, where: str) -> Append:
    found = _checked(text, where)
    records, previous = _records(found.events, found.version), bytes.fromhex(found.previous)
    return Append(
        found.stream,
        found.command_id,
        found.fingerprint,
        previous,
        records,
        found.cursor,
        restored=found.restored,
    )


def read_outline(text: bytes, where: str) -> Outline:
    """Check a line as `read_append` does, for a fraction of the cost."""
    found = _checked(text, where)
    last, hash = found.version + len(found.events) - 1, bytes.fromhex(found.events[-1]["hash"])
    return Outline(
        found.stream,
        found.command_id,
        found.fingerprint,
        found.cursor,
        found.version,
        last,
        hash,
        found.restored,
    )


def records_in(text: bytes, first: int, last: int) -> list[Record]:
    """Return those between two versions, of a line that has been checked."""
    found = from_json(text, cache_strings="keys")
    skipped = max(first - found["version"], 0)
    return _records(
        found["events"][skipped : last - found["version"] + 1], found["version"] + skipped
    )


def _records(events: list[_Event], first: int) -> list[Record]:
    records = [
        Record(version, event["body"].encode(), bytes.fromhex(event["hash"]), None)
        for version, event in enumerate(events, first)
    ]
    if events and (sealed := events[0].get("sealed")):
        records[0] = records[0]._replace(sealed=sealed.encode())
    return records


def _checked(text: bytes, where: str) -> _Append:
    cause = f"It is not a list of up to {_MOST_EVENTS:,} events."
    if len(text) <= _SHORT_LINE or _SHAPE.fullmatch(text):
        try:
            found = _Append.model_validate_json(text)
            if not any(event.get("sealed") for event in found.events[found.version == 1 :]):
                return found
            cause = "Only an opening has a sealed part."
        except ValidationError as error:
            cause = describe(error.errors())
    raise Unreadable(f"{where} is damaged. {cause}", code="line_damaged", where=where)


def _line(fields: dict[str, object]) -> bytes:
    return to_json(fields) + b"\n"
