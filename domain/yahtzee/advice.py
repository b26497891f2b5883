"""What the coach says: advice on a move, and a review. Only working them out needs numpy."""

from pydantic import Field

from scorelog.domain.dice.outcomes import Dice
from scorelog.domain.errors import Refused
from scorelog.domain.messages import Value
from scorelog.domain.yahtzee.card import Box
from scorelog.domain.yahtzee.table import Table


class Keep(Value):
    keep: Dice


class Fill(Value):
    box: Box


class KeepOption(Keep):
    expected: float


class FillOption(Fill):
    expected: float


Option = KeepOption | FillOption


class Advice(Value):
    best: Keep | Fill
    expected: float = Field(description="The points still to come, with the best play.")
    options: list[Option] = Field(description="The best first.")


class Decision(Value):
    version: int
    seat: int
    round: int
    dice: Dice
    rolls_left: int
    chosen: Option
    assumed: bool = Field(description="The keep was not recorded; this is the best that fits.")
    best: Option
    cost: float


class Review(Value):
    decisions: list[Decision]
    costs: list[float] = Field(description="For each seat, the expected points given away.")


def require_a_move_to_make(table: Table) -> None:
    if table.finished:
        raise Refused(
            "The game is over. Its review shows what each decision cost.", code="game_over"
        )
