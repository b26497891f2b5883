"""A roll that needs no game."""

from random import SystemRandom

from fastapi import APIRouter, Response

from scorelog.domain.dice.outcomes import Dice, outcomes
from scorelog.domain.dice.shaker import shake
from scorelog.domain.messages import Value
from scorelog.services.api.serving.private import OPEN_TO_ALL

router = APIRouter(tags=["dice"])


class Roll(Value):
    dice: Dice
    outcomes: dict[str, int]


@router.get("/dice/roll", openapi_extra=OPEN_TO_ALL)
async def roll_dice(response: Response) -> Roll:
    """Anyone may roll, since nothing is stored."""
    response.headers["Cache-Control"] = "no-store"
    dice = shake(SystemRandom())
    return Roll(dice=dice, outcomes=outcomes(dice))
