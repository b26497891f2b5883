"""A question about equity, and its answer. Only working it out needs numpy."""

from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, model_validator

from scorelog.domain.errors import Malformed, in_field
from scorelog.domain.messages import Value
from scorelog.domain.poker.cards import Cards, names, require_distinct
from scorelog.domain.poker.ranges import Hole, Range, cards_or_range
from scorelog.domain.poker.rules import Rules


def _seat(typed: Any, info: ValidationInfo) -> Hole | Range:
    return cards_or_range(typed, info.data["rules"].hole_cards if "rules" in info.data else 2)


CardsOrRange = Annotated[
    Hole | Range,
    PlainValidator(_seat, json_schema_input_type=str | list[str]),
    PlainSerializer(
        lambda it: it.text if isinstance(it, Range) else " ".join(names(it)), return_type=str
    ),
]


class EquityQuestion(Value):
    rules: Rules = Field(default="holdem", validate_default=True)
    hands: Annotated[
        list[CardsOrRange], Field(min_length=2, max_length=10, examples=[["As Ah", "TT+, AQs+"]])
    ]
    board: Cards = Field(default=(), examples=[""])
    dead: Cards = Field(default=(), description="Cards that cannot come, such as a folded hand.")
    seed: int = Field(default=0, ge=0, description="For the sample, where one is needed.")

    @model_validator(mode="after")
    def _could_be_dealt(self) -> Self:
        self.rules.require_board(self.board, complete=False)
        for number, hand in enumerate(self.hands, 1):
            if not isinstance(hand, Range):
                self.rules.require_hole_cards(hand, f"hand {number}")
        require_distinct(self.dealt, "at this table")
        self.rules.require_in_deck(self.dealt)
        in_hands = len(self.hands) * self.rules.hole_cards
        if len(self.dead) + in_hands + self.rules.board_cards > 4 * len(self.rules.deck):
            raise Malformed(
                "Too few cards are left to complete the board.", code="too_few_cards_left"
            )
        for at, hand in enumerate(self.hands):
            if isinstance(hand, Range) and not self.hands_left_in(hand):
                with in_field("hands", at):
                    detail = f'The known cards leave no hand in the range "{hand.text:.40}".'
                    raise Malformed(detail, code="range_is_empty", given=hand.text[:40])
        return self

    def hands_left_in(self, seat: Hole | Range) -> list[Hole]:
        if not isinstance(seat, Range):
            return [tuple(sorted(seat))]
        return sorted(seat.hands & {*combinations(sorted({*self.rules.cards} - {*self.dealt}), 2)})

    @property
    def known_hands(self) -> list[Hole]:
        return [hand for hand in self.hands if not isinstance(hand, Range)]

    @property
    def dealt(self) -> list[int]:
        return [*self.board, *self.dead, *(card for hand in self.known_hands for card in hand)]

    @property
    def to_come(self) -> int:
        return self.rules.board_cards - len(self.board)


class HandEquity(Value):
    wins: int = Field(description="Boards on which it takes the whole pot.")
    ties: int = Field(description="Boards on which it takes a part.")
    equity: float
    error: float = Field(description="Half the width of a 95% confidence interval; 0 if exact.")
    combinations: int = Field(default=1, description="The hands that the known cards leave it.")


class Equity(Value):
    exact: bool
    boards: int = Field(description="With ranges, each counts once for each way to deal them.")
    seed: int | None
    hands: list[HandEquity]
