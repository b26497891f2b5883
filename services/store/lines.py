"""Appends as JSON Lines: the one format of journals, exports and receipts."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scorelog.domain.errors import Unreadable
from scorelog.domain.messages import describe
from scorelog.services.store.events import Append
from scorelog.services.store.records import FORMAT_VERSION, Record, require_known_format

Content = Literal["journal", "export", "receipt"]
FOOTER_START = b'{"count":'
_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Event(_Line):
    body: str
    hash: _Hash
    sealed: str | None = None


class _Append(_Line):
    stream: Annotated[str, Field(pattern=r"^(player:)?[A-Za-z0-9_-]{1,64}$")]
    version: Annotated[int, Field(ge=1)]
    previous: _Hash
    events: Annotated[list[_Event], Field(min_length=1)]
    # A receipt leaves these out.
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,15}-[0-9]{1,15}$")] = ""
    command_id: str = ""
    fingerprint: Annotated[str, Field(pattern=r"^[0-9a-f]+$")] = ""


def header(content: Content) -> bytes:
    return _line({"scorelog": content, "format": FORMAT_VERSION})


def read_header(text: bytes, where: str) -> str:
    """What the file says that it holds."""
    try:
        fields = json.loads(text)
        content, version = str(fields["scorelog"]), int(fields["format"])
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise Unreadable(
            f"{where} does not begin with a scorelog header.", code="header_missing", where=where
        ) from None
    require_known_format(version, where)
    return content


def footer(events: int, digest: str) -> bytes:
    return _line({"count": events, "sha256": digest})


def append_line(append: Append) -> bytes:
    events = [
        {"body": body.decode(errors="replace"), "hash": hash.hex()}
        | ({"sealed": sealed.decode()} if sealed else {})
        for _, body, hash, sealed in append.records
    ]
    fields = {
        "cursor": append.cursor,
        "stream": append.stream,
        "command_id": append.command_id,
        "fingerprint": append.fingerprint,
        "version": append.records[0].version,
        "previous": append.previous.hex(),
        "events": events,
    }
    return _line({name: value for name, value in fields.items() if value})


def read_append(text: bytes, where: str) -> Append:
    try:
        found = _Append.model_validate_json(text)
    except ValidationError as error:
        raise Unreadable(
            f"{where} is damaged. {describe(error.errors())}", code="line_damaged", where=where
        ) from None
    records = [
        Record(n, e.body.encode(), bytes.fromhex(e.hash), e.sealed.encode() if e.sealed else None)
        for n, e in enumerate(found.events, found.version)
    ]
    if any(record.sealed and record.version > 1 for record in records):
        raise Unreadable(
            f"{where} is damaged. Only an opening has a sealed part.",
            code="line_damaged",
            where=where,
        )
    previous = bytes.fromhex(found.previous)
    return Append(
        found.stream, found.command_id, found.fingerprint, previous, records, found.cursor
    )


def _line(fields: dict[str, object]) -> bytes:
    return json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"
