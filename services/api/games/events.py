"""One game's events."""

from itertools import takewhile
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from scorelog.domain.errors import NotAllowed, Refused
from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.http.bodies import json_reply, page_reply
from scorelog.services.api.http.schemas import Limit, Page, Version
from scorelog.services.api.serving.callers import author_in
from scorelog.services.api.serving.service import service_of
from scorelog.services.base.streams import no_such_stream
from scorelog.services.commands import requests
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


class Undoable(BaseModel):
    event: StoredEvent | None = Field(description="Null if the caller can undo nothing.")


@router.get("/games/{id}/undoable", response_model=Undoable)
async def read_undoable(request: Request, id: str, expected_version: Version = None) -> Response:
    """Read the last event of the command that the caller's undo would take back."""
    service, stream = service_of(request), stream_of_game(id)
    author, seat = await author_in(request, id)
    undo = {"type": "undo", "seat": seat}
    wanted = requests.to_submit(stream, undo, None, expected_version)._replace(author=author)

    def read() -> Response:
        try:
            draft = service.writer.draft(wanted, service.writer.latest(stream))
        except (Refused, NotAllowed):
            return json_reply(to_json({"event": None}))
        first = draft.append.records[0].fields()["data"]["to"] + 1
        later = map(fields_of, service.backend.store.read(stream, first))
        *_, last = takewhile(lambda event: event["command"] == first, later)
        return json_reply(to_json({"event": last}))

    return await service.reading.run(request, stream, read)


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
