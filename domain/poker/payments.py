"""Squaring up at the end of an evening: who pays whom."""

from collections.abc import Callable, Iterable, Mapping

from scorelog.domain.messages import Value
from scorelog.domain.payments import fewest_payments
from scorelog.domain.players import Player


class Payment(Value):
    payer: Player
    payee: Player
    chips: int


def payments_for(
    totals: Mapping[Player, int],
    settle: Callable[
        [Mapping[Player, int]], Iterable[tuple[Player, Player, int]]
    ] = fewest_payments,
) -> list[Payment]:
    """Where dead chips make the totals add up to more than nothing, that much stays owed."""
    return [
        Payment(payer=payer, payee=payee, chips=chips) for payer, payee, chips in settle(totals)
    ]
