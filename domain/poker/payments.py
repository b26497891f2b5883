"""Squaring up at the end of an evening: who pays whom."""

from collections.abc import Mapping

from scorelog.domain.messages import Value
from scorelog.domain.players import Player


class Payment(Value):
    payer: Player
    payee: Player
    chips: int


def payments_for(totals: Mapping[Player, int]) -> list[Payment]:
    """Each payment squares a player, so there is at least one fewer than there are players.

    Where dead money makes the totals add up to more than nothing, that much stays owed to winners.
    """
    owing = {player: -chips for player, chips in totals.items() if chips < 0}
    owed = {player: chips for player, chips in totals.items() if chips > 0}
    payments = []
    while owing and owed:
        # An equal debt and claim square two players at once.
        equal = ((one, other) for one in owing for other in owed if owing[one] == owed[other])
        largest = max(owing, key=owing.__getitem__), max(owed, key=owed.__getitem__)
        payer, payee = next(equal, largest)
        chips = min(owing[payer], owed[payee])
        payments.append(Payment(payer=payer, payee=payee, chips=chips))
        for balances, player in ((owing, payer), (owed, payee)):
            balances[player] -= chips
            if not balances[player]:
                del balances[player]
    return payments
