"""A poker table's commands and events. Events hold the cards, and the chips that were paid."""

from typing import Annotated, Literal

from pydantic import Field

from scorelog.domain.corrections import Amended
from scorelog.domain.details import AmendDetails, Details
from scorelog.domain.messages import Command, Event, Opened, Opening, Value
from scorelog.domain.players import Name, Player
from scorelog.domain.poker.cards import Cards
from scorelog.domain.poker.payments import Payment
from scorelog.domain.poker.rules import DEFAULT_RULES, Rules, RuleSet
from scorelog.domain.poker.showdown import Seat

# Ten such bets still add up to a number that JavaScript holds exactly.
Chips = Annotated[int, Field(strict=True, ge=0, le=10**14)]


class OpenTable(Details, Opening):
    kind: Literal["poker"] = "poker"
    rules: Rules = Field(default=DEFAULT_RULES, validate_default=True)


class CompareHands(Command):
    type: Literal["compare"] = "compare"
    hands: Annotated[list[Cards], Field(min_length=2, max_length=2)]


class SeatRequest(Value):
    name: Name | None = Field(default=None, description="A name, or a registered player's id.")
    cards: Cards = ()
    bet: Chips = Field(default=0, description="All that the seat put in, besides its ante.")
    folded: bool = False
    ante: Chips = Field(
        default=0, description="What the seat paid of it. One with less and no bet is all in."
    )


class SettleShowdown(Command):
    type: Literal["showdown"] = "showdown"
    board: Cards = ()
    seats: Annotated[list[SeatRequest], Field(min_length=2, max_length=10)]
    dead: Chips = Field(default=0, description="Chips for the main pot that come from no seat.")


class CloseTable(Command):
    """End the evening, and say who pays whom."""

    type: Literal["close"] = "close"


class TableOpened(Details, Opened):
    rules: RuleSet


class HandsCompared(Event):
    hands: list[Cards]


class CardsShown(Event):
    board: Cards
    seats: list[Seat]
    dead: int
    payouts: list[int] | None = None
    """By seat. Format 1 did not record them, so they are worked out from its cards."""


class PlayersJoined(Event):
    """Names at the table have turned out to be one registered player's."""

    names: list[Player]
    person: Player


class TableClosed(Event):
    payments: list[Payment]


class TableAmended(Details, Amended):
    """All of a table's details, as they are from now on."""


PokerCommand = CompareHands | SettleShowdown | CloseTable | AmendDetails
PokerEvent = HandsCompared | CardsShown | PlayersJoined | TableClosed | TableAmended
