"""A poker table's commands and events. Events hold the cards, and the chips that were paid."""

from typing import Annotated, Literal

from pydantic import Field

from scorelog.domain.messages import Command, Event, Opened, Opening, Value
from scorelog.domain.players import Name
from scorelog.domain.poker.cards import Cards
from scorelog.domain.poker.rules import DEFAULT_RULES, Rules, RuleSet
from scorelog.domain.poker.showdown import Seat

# Ten such bets still add up to a number that JavaScript holds exactly.
Chips = Annotated[int, Field(strict=True, ge=0, le=10**14)]


class OpenTable(Opening):
    kind: Literal["poker"] = "poker"
    rules: Rules = Field(default=DEFAULT_RULES, validate_default=True)


class CompareHands(Command):
    type: Literal["compare"] = "compare"
    hands: Annotated[list[Cards], Field(min_length=2, max_length=2)]


class SeatRequest(Value):
    name: Name | None = Field(default=None, description="A name, or a registered player's id.")
    cards: Cards = ()
    bet: Chips = Field(default=0, description="All that the seat put in during the hand.")
    folded: bool = False


class SettleShowdown(Command):
    type: Literal["showdown"] = "showdown"
    board: Cards = ()
    seats: Annotated[list[SeatRequest], Field(min_length=2, max_length=10)]
    dead: Chips = Field(default=0, description="Antes and the like. They go to the main pot.")


class TableOpened(Opened):
    rules: RuleSet


class HandsCompared(Event):
    hands: list[Cards]


class CardsShown(Event):
    board: Cards
    seats: list[Seat]
    dead: int
    payouts: list[int] | None = None
    """By seat. Format 1 did not record them, so they are worked out from its cards."""
