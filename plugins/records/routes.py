"""How a player's rating came about."""

import json

from fastapi import APIRouter, Request

from scorelog.domain.players import name_key
from scorelog.plugins import paced
from scorelog.plugins.records.ratings import RATINGS, Rated, history_of
from scorelog.services.api.http.schemas import Page
from scorelog.services.api.records.projections import Fresh, keys_of_player, served_slot
from scorelog.services.api.serving.service import service_of
from scorelog.services.projections.across.reports import warnings_of

router = APIRouter(tags=["players"])


@router.get("/ratings/{player:path}")
async def list_ratings(request: Request, player: str, fresh: Fresh = False) -> Page[Rated]:
    """A player's tennis rating after each of their singles, in order of play."""
    service, slot = service_of(request), await served_slot(request, RATINGS.name, fresh)

    def fold() -> Page[Rated]:
        keys = keys_of_player(service.backend, slot, player) or [name_key(player)]
        results = [json.loads(it.json) for it in paced(slot.entries(["tennis"])["tennis"].parts)]
        rated = {who for result in results for who, _ in result}
        items = history_of(next((key for key in keys if key in rated), keys[0]), paced(results))
        return Page(items=list(items), next=None, warnings=warnings_of(slot))

    return await service.reading.run(request, "/ratings", fold)
