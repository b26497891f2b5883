"""What a host says of a night, and what its ledger remembers."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from scorelog.plugins import (
    AmendDetails,
    Amended,
    Command,
    Details,
    Event,
    Name,
    Opened,
    Opening,
    Player,
    Value,
)
from scorelog.plugins.ledger.money import Amount, CurrencyCode

Sharing = Literal["equally", "winners"]


class OpenNight(Details, Opening):
    kind: Literal["ledger"] = "ledger"
    currency: CurrencyCode = Field(description="Its three letters in ISO 4217.", examples=["EUR"])
    usual_buy_in: Amount | None = None


class BuyIn(Command):
    """A first buy-in, or a rebuy."""

    type: Literal["buy_in"] = "buy_in"
    player: Name
    amount: Amount


class CashOut(Command):
    """It adds to what the player has taken from the table before."""

    type: Literal["cash_out"] = "cash_out"
    player: Name
    amount: Amount


class SetTotals(Command):
    """Say all that one player has put in and taken out, in place of what the ledger has."""

    type: Literal["totals"] = "totals"
    player: Name
    bought_in: Amount
    cashed_out: Amount | None = Field(default=None, description="Null if they are still playing.")


class RemovePlayer(Command):
    """Take out somebody who did not play, with all their amounts."""

    type: Literal["remove"] = "remove"
    player: Name


class CloseNight(Command):
    """End the night, and say who pays whom."""

    type: Literal["close"] = "close"
    share: Sharing | None = Field(
        default=None, description="Who bears the difference, if the night does not add up."
    )


class ReopenNight(Command):
    type: Literal["reopen"] = "reopen"


class AmendNight(AmendDetails):
    """Change those details that are given. Null clears one, but for the currency."""

    currency: CurrencyCode | None = None
    usual_buy_in: Amount | None = None


class Terms(Details):
    currency: str
    decimals: int
    usual_buy_in: Decimal | None = None


class NightOpened(Terms, Opened):
    pass


class NightAmended(Terms, Amended):
    """All of a night's details, as they are from now on."""


class BoughtIn(Event):
    player: Player
    amount: Decimal


class CashedOut(Event):
    player: Player
    amount: Decimal


class TotalsSet(Event):
    player: Player
    bought_in: Decimal
    cashed_out: Decimal | None = None


class PlayerRemoved(Event):
    player: Player


class AccountsJoined(Event):
    """At closing, these players turn out to be one registered person."""

    players: list[Player]
    person: Player


class Payment(Value):
    payer: Player
    payee: Player
    amount: Decimal


class NightClosed(Event):
    shared: Sharing | None = None
    shares: list[Decimal] = Field(
        default=[], description="By player, their part of the difference."
    )
    payments: list[Payment]


class NightReopened(Event):
    pass


NightCommand = BuyIn | CashOut | SetTotals | RemovePlayer | CloseNight | ReopenNight | AmendNight
NightEvent = (
    BoughtIn
    | CashedOut
    | TotalsSet
    | PlayerRemoved
    | AccountsJoined
    | NightClosed
    | NightReopened
    | NightAmended
)
