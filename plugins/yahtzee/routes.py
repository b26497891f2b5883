"""The Yahtzee coach, and the check of a game's dice."""

from typing import Any

from fastapi import APIRouter, Request

from scorelog.domain.errors import NotFound
from scorelog.domain.game import Audit
from scorelog.domain.yahtzee.advice import Advice, Review, require_a_move_to_make
from scorelog.domain.yahtzee.audit import audit
from scorelog.domain.yahtzee.table import Table
from scorelog.plugins import from_history
from scorelog.plugins.yahtzee.strategies import strategies_of
from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.serving.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.store.folding import catch_up

router = APIRouter(tags=["yahtzee"])


@router.get("/games/{id}/advice")
def give_advice(request: Request, id: str) -> Advice:
    """Every keep and box by expected points. 503 while the strategy is being computed."""
    from scorelog.domain.yahtzee.coach import advise

    backend = service_of(request).backend
    table = _table(backend, id)
    require_a_move_to_make(table)  # Before a solve is started for nothing.
    return advise(strategies_of(backend).get(table.opened.joker), table)


@router.get("/games/{id}/review")
async def review_game(request: Request, id: str) -> Review:
    """What each decision so far cost. 503 while the strategy is being computed."""
    backend = service_of(request).backend

    def look_back(facts: list[Any]) -> Review:
        from scorelog.domain.yahtzee.coach import review

        return review(strategies_of(backend).get(facts[0].event.joker), facts)

    return await from_history(request, id, "yahtzee", look_back)


@router.get("/games/{id}/fairness")
async def check_fairness(request: Request, id: str) -> Audit:
    """Recomputes the rolls once the seed is revealed. To trust no server, verify a receipt."""
    return await from_history(request, id, "yahtzee", lambda facts: audit(facts, None))


def _table(backend: Backend, game_id: str) -> Table:
    """The projection's state, and any events after it: advice on old dice would be wrong."""
    starts = backend.projections.checkpoints([stream_of_game(game_id)])
    [fold] = catch_up(backend.store, starts)
    state = fold.checkpoint().state
    if not isinstance(state, Table):
        raise NotFound(
            f'"{game_id}" is not a yahtzee game.',
            code="wrong_kind",
            game=game_id,
            expected="yahtzee",
        )
    return state
