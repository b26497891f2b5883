"""The events themselves: one game's, and the feed of all."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from scorelog.domain.errors import Malformed
from scorelog.services.api.games import stream_of_game
from scorelog.services.api.schemas import Limit, Page
from scorelog.services.api.service import service_of
from scorelog.services.store.events import EventStore
from scorelog.services.store.folding import no_such_game
from scorelog.services.store.keys import PLAYER_PREFIX
from scorelog.services.store.records import Record

router = APIRouter(tags=["events"])


class StoredEvent(BaseModel):
    version: int
    type: str
    at: str
    command: int = Field(description="The version of the first event that its command made.")
    schema_version: int = Field(alias="schema")
    data: dict[str, Any]
    hash: str


class FeedEvent(StoredEvent):
    game: str
    cursor: str = Field(description="Resumes the feed after this event.")


@router.get("/games/{id}/events")
def list_events(
    request: Request,
    id: str,
    cursor: Annotated[int, Query(ge=0, le=2**53, description="Start after this version.")] = 0,
    limit: Limit = 1_000,
) -> Page[StoredEvent]:
    store, stream = service_of(request).backend.store, stream_of_game(id)
    head = store.version(stream)
    if not head:
        raise no_such_game(id)
    last = cursor + limit
    items = [StoredEvent(**_fields(record)) for record in store.read(stream, cursor + 1, last)]
    return Page(items=items, next=str(last) if last < head else None)


@router.get("/feed")
def read_feed(request: Request, cursor: str | None = None, limit: Limit = 100) -> Page[FeedEvent]:
    """Every game's events in commit order. `next` is null only on an empty page."""
    found = re.fullmatch(r"(\d{1,19}-\d{1,19})\.(\d{1,9})", cursor or "0-0.0", re.ASCII)
    if not found:
        raise Malformed("That cursor is not one that the feed gave out.", code="not_a_cursor")
    items = _feed(service_of(request).backend.store, found[1], int(found[2]), limit)
    return Page(items=items, next=items[-1].cursor if items else None)


def _feed(store: EventStore, entry: str, version: int, limit: int) -> list[FeedEvent]:
    """A cursor names an append and a version in it, since one append can fill many pages."""
    cursors, ranges, start = [], [], entry
    while limit and (pointers := store.feed(start, count=limit + 1)):
        for cursor, stream, first, last, _ in pointers:
            first = max(first, version + 1) if cursor == entry else first
            last = min(last, first + limit - 1)
            if first <= last and not stream.startswith(PLAYER_PREFIX):
                cursors.append(cursor)
                ranges.append((stream, first, last))
                limit -= last - first + 1
        start = f"({pointers[-1].cursor}"
    return [
        FeedEvent(**_fields(record), game=stream, cursor=f"{cursor}.{record.version}")
        for cursor, (stream, _, _), page in zip(
            cursors, ranges, store.read_ranges(ranges), strict=True
        )
        for record in page
    ]


def _fields(record: Record) -> dict[str, Any]:
    """A damaged event is listed with its bytes, so that it can be looked at."""
    try:
        place = {"version": record.version, "hash": record.hash.hex()}
        return StoredEvent(**record.fields() | place).model_dump(by_alias=True)
    except (ValueError, TypeError):
        data = {"bytes": record.body.decode(errors="backslashreplace")}
        return place | {"type": "Unreadable", "at": "", "command": 0, "schema": 0, "data": data}
