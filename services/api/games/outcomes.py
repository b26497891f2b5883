"""The changes of games' outcomes, in pages or live. They are what a webhook is sent."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BaseModel, Field

from scorelog.services.api.games.feed import LIVE_PAGE, GameId
from scorelog.services.api.games.following import PageRead, filter_for, in_the_pool, pages_live
from scorelog.services.api.http.bodies import json_reply
from scorelog.services.api.http.schemas import Game, Limit, Page
from scorelog.services.api.serving.live import GIVES_EVENTS, live_reply
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.store.feed import Cursor, Filter
from scorelog.services.store.outcomes import Change, Outcomes

router = APIRouter(tags=["events"])

Kind = Annotated[list[str] | None, Query(description="Any of these kinds of game.")]


class Outcome(BaseModel):
    id: str = Field(description="That of its webhook.")
    type: Change
    timestamp: datetime
    cursor: str
    data: Game = Field(description="The game as the change left it.")


class OutcomePage(Page[Outcome]):
    reached: str = Field(description="The cursor up to which the feed was looked through.")


@router.get("/outcomes", response_model=OutcomePage)
async def read_outcomes(
    request: Request,
    cursor: str | None = None,
    limit: Limit = 100,
    kind: Kind = None,
    game: GameId = None,
) -> Response:
    """List the changes of outcome, with the feed's cursors. A page can be empty before the end."""
    service = service_of(request)
    read = _reader(service, filter_for(service, kind, game), limit)
    return json_reply((await read(Cursor.parse(cursor))).as_json())


@router.get("/outcomes/live", **GIVES_EVENTS)
async def follow_outcomes(
    request: Request,
    cursor: str | None = None,
    kind: Kind = None,
    game: GameId = None,
    last_event_id: Annotated[str | None, Header()] = None,
) -> Response:
    """Send the changes of outcome as server-sent events, with none skipped."""
    service = service_of(request)
    read = _reader(service, filter_for(service, kind, game), LIVE_PAGE)
    return live_reply(service, pages_live(service, Cursor.parse(last_event_id or cursor), read))


def _reader(
    service: Service, filter: Filter, limit: int
) -> Callable[[Cursor], Awaitable[PageRead]]:
    outcomes = Outcomes(service.backend.store, service.backend.projections.snapshots, filter)

    def read(after: Cursor) -> PageRead:
        changes, reached, at_end, _ = outcomes.read(after, limit)
        items = [(it.cursor, it.as_json(id=it.id, cursor=str(it.cursor))) for it in changes]
        return PageRead(items, reached, at_end)

    return partial(in_the_pool, service, read)
