"""The shaker: five dice, and what they would score."""

from scorelog.domain.dice.outcomes import outcomes
from scorelog.domain.dice.shaker import GAME

__all__ = ["GAME", "outcomes"]
