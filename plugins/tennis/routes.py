"""A tennis match point by point."""

from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic_core import to_json

from scorelog.domain.game import Fact
from scorelog.domain.tennis.series import Momentum, momentum, points_of
from scorelog.plugins import from_history, paced
from scorelog.plugins.tennis.sheet_export import points_csv
from scorelog.services.api.http.bodies import json_reply
from scorelog.services.api.http.schemas import gives_a_file

router = APIRouter(tags=["tennis"])


@router.get("/games/{id}/points", response_model=Momentum)
async def list_points(request: Request, id: str) -> Response:
    """The score and the win probability after each point that stands."""
    return json_reply(await from_history(request, id, "tennis", _momentum_as_json))


@router.get("/games/{id}/points.csv", **gives_a_file("text/csv"))
async def export_points(request: Request, id: str) -> Response:
    sheet = await from_history(request, id, "tennis", partial(points_csv, id))
    headers = {"Content-Disposition": f'attachment; filename="{id}.csv"'}
    return Response(sheet, media_type="text/csv", headers=headers)


def _momentum_as_json(facts: list[Fact]) -> bytes:
    """A point at a time, since no other thread runs while pydantic writes one long list."""
    items = b",".join(map(to_json, paced(points_of(facts))))
    return b'{"start":%s,"items":[%s]}' % (to_json(momentum(facts[:1]).start), items)
