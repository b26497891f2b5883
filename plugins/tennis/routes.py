"""A tennis match point by point."""

from fastapi import APIRouter, Request, Response

from scorelog.domain.game import Fact
from scorelog.domain.tennis.series import Momentum, momentum
from scorelog.plugins.tennis.sheet_export import points_csv
from scorelog.services.api.games import stream_of_game
from scorelog.services.api.service import service_of
from scorelog.services.store.folding import facts_of

router = APIRouter(tags=["tennis"])


@router.get("/games/{id}/points")
def list_points(request: Request, id: str) -> Momentum:
    """The score and the win probability after each point that stands."""
    return momentum(_facts(request, id))


@router.get(
    "/games/{id}/points.csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
def export_points(request: Request, id: str) -> Response:
    sheet = points_csv(id, _facts(request, id))
    headers = {"Content-Disposition": f'attachment; filename="{id}.csv"'}
    return Response(sheet, media_type="text/csv", headers=headers)


def _facts(request: Request, game_id: str) -> list[Fact]:
    return facts_of(service_of(request).backend.store, stream_of_game(game_id), "tennis")
