"""Yahtzee's commands and events."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, StrictInt

from scorelog.domain.dice.outcomes import Dice, Die, FiveDice
from scorelog.domain.messages import Event, Opened, Opening, SeatedCommand
from scorelog.domain.players import Name, Player
from scorelog.domain.yahtzee.card import Box, Joker

DiceKind = Literal["fair", "manual"]


class OpenYahtzee(Opening):
    kind: Literal["yahtzee"] = "yahtzee"
    players: Annotated[list[Name], Field(min_length=1, max_length=8)]
    dice: DiceKind = "fair"
    joker: Joker = "forced"
    computers: list[StrictInt] = Field(default=[], description="The seats that the coach plays.")


class Move(SeatedCommand):
    computer: ClassVar[bool] = False


class RollYahtzeeDice(Move):
    type: Literal["roll"] = "roll"
    keep: Annotated[list[Die], Field(max_length=5)] | None = None
    salt: Annotated[str, Field(max_length=200)] | None = Field(
        default=None, description="Any text. It goes into a fair roll."
    )
    dice: FiveDice | None = Field(default=None, description="In a manual game: all five.")


class ScoreBox(Move):
    type: Literal["score"] = "score"
    box: Box


# These two are in no union of commands, so no request can move for the computer.
class ComputerRolls(RollYahtzeeDice):
    computer: ClassVar[bool] = True


class ComputerScores(ScoreBox):
    computer: ClassVar[bool] = True


class GiveUp(SeatedCommand):
    """End the game with no winner, and reveal its seed."""

    type: Literal["give_up"] = "give_up"


class YahtzeeOpened(Opened):
    players: list[Player]
    dice: DiceKind
    joker: Joker
    computers: list[int]
    commitment: str | None = None


class RealDiceRolled(Event):
    seat: int
    keep: Dice | None = None
    dice: Dice


class FairDiceRolled(Event):
    final: ClassVar[bool] = True
    seat: int
    number: int
    salt: str
    keep: Dice
    dice: Dice


class BoxScored(Event):
    seat: int
    box: Box
    points: int
    bonus: int


class ComputerScored(BoxScored):
    """Final, since the computer would only make the same move again."""

    final: ClassVar[bool] = True


class GameGivenUp(Event):
    seat: int | None = None
    """Who ended it, if the command said so."""


class SeedRevealed(Event):
    final: ClassVar[bool] = True
    seed: str


YahtzeeCommand = RollYahtzeeDice | ScoreBox | GiveUp
YahtzeeEvent = (
    RealDiceRolled | FairDiceRolled | BoxScored | ComputerScored | GameGivenUp | SeedRevealed
)
