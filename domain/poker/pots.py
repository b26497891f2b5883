"""Chips: from the bets into pots, and from a pot to its winners. Seats count from 1."""

from collections.abc import Sequence
from typing import NamedTuple


class Pot(NamedTuple):
    chips: int
    seats: list[int]
    """Those who can win it."""


def uncalled(bets: Sequence[int]) -> list[int]:
    """What goes back to each seat because nobody matched it."""
    matched = sorted(bets)[-2]
    return [max(0, bet - matched) for bet in bets]


def make_pots(bets: Sequence[int], live: Sequence[int], dead: int) -> list[Pot]:
    """The main pot and the side pots. With no chips at all there is still a pot to win.

    Chips that only folded players put in, above every live stake, join the last pot.
    """
    called = [bet - back for bet, back in zip(bets, uncalled(bets), strict=True)]
    levels = sorted({called[seat - 1] for seat in live})
    pots: list[Pot] = []
    collected = 0
    for level in levels:
        ceiling = max(called) if level == levels[-1] else level
        chips = dead + sum(min(bet, ceiling) for bet in called) - collected
        pots.append(Pot(chips, [seat for seat in live if called[seat - 1] >= level]))
        collected += chips
    return [pot for pot in pots if pot.chips] or pots


def divide(chips: int, ways: int) -> list[int]:
    """Equal shares, with the odd chips one each from the first."""
    each, odd = divmod(chips, ways)
    return [each + (share < odd) for share in range(ways)]
