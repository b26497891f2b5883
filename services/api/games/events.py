"""One game's events."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.http.bodies import page_reply
from scorelog.services.api.http.schemas import Limit, Page
from scorelog.services.api.serving.service import service_of
from scorelog.services.base.streams import no_such_stream
from scorelog.services.store.records import Record

router = APIRouter(tags=["events"])

After = Annotated[int, Query(ge=0, le=2**53, description="Start after this version.")]


class StoredEvent(BaseModel):
    version: int
    type: str
    at: str
    command: int = Field(description="The version of the first event that its command made.")
    by: str | None = Field(default=None, description="The member whose key made it.")
    schema_version: int = Field(alias="schema")
    data: dict[str, Any]
    hash: str


@router.get("/games/{id}/events", response_model=Page[StoredEvent])
async def list_events(
    request: Request, id: str, cursor: After = 0, limit: Limit = 1_000
) -> Response:
    return await events_of(request, stream_of_game(id), cursor, limit)


async def events_of(request: Request, stream: str, cursor: int, limit: int) -> Response:
    service = service_of(request)
    store, last = service.backend.store, cursor + limit

    def read() -> Response:
        if not (head := store.version(stream)):
            raise no_such_stream(stream[:99])
        items = [to_json(fields_of(record)) for record in store.read(stream, cursor + 1, last)]
        return page_reply(items, str(last) if last < head else None)

    return await service.reading.run(request, stream, read)


def fields_of(record: Record) -> dict[str, Any]:
    """Return an event as the API lists it. A damaged one is listed with its bytes."""
    try:
        place = {"version": record.version, "hash": record.hash.hex()}
        return StoredEvent(**record.fields() | place).model_dump(by_alias=True)
    except (ValueError, TypeError):
        data = {"bytes": record.body.decode(errors="backslashreplace")}
        return place | {"type": "Unreadable", "at": "", "command": 0, "schema": 0, "data": data}
