"""One game's events."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from scorelog.services.api.games import stream_of_game
from scorelog.services.api.schemas import Limit, Page
from scorelog.services.api.service import service_of
from scorelog.services.store.folding import no_such_game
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
    items = [StoredEvent(**fields_of(record)) for record in store.read(stream, cursor + 1, last)]
    return Page(items=items, next=str(last) if last < head else None)


def fields_of(record: Record) -> dict[str, Any]:
    """A damaged event is listed with its bytes, so that it can be looked at."""
    try:
        place = {"version": record.version, "hash": record.hash.hex()}
        return StoredEvent(**record.fields() | place).model_dump(by_alias=True)
    except (ValueError, TypeError):
        data = {"bytes": record.body.decode(errors="backslashreplace")}
        return place | {"type": "Unreadable", "at": "", "command": 0, "schema": 0, "data": data}
