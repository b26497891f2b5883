"""Chips: from the bets into pots, and from a pot to its winners. Seats count from 1."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Pot(NamedTuple):
    chips: int
    seats: list[int]
    """Those who can win it."""


def uncalled(bets: Sequence[int]) -> list[int]:
    """What goes back to each seat because nobody matched it."""
    matched = sorted(bets)[-2]
    return [max(0, bet - matched) for bet in bets]


def make_pots(
    bets: Sequence[int], live: Sequence[int], dead: int, antes: Sequence[int] = ()
) -> list[Pot]:
    """The main pot and the side pots. With no chips at all there is still a pot to win.

    A seat that paid part of the ante and no bet is all in, and can win only as much of each ante.
    Chips that only folded players put in, above every live stake, join the last pot.
    """
    called = [bet - back for bet, back in zip(bets, uncalled(bets), strict=True)]

    def claim_of(at: int) -> int:
        is_short = antes and antes[at] and not bets[at]
        of_antes = sum(min(ante, antes[at]) if is_short else ante for ante in antes)
        return dead + of_antes + sum(min(bet, called[at]) for bet in called)

    claims = {seat: claim_of(seat - 1) for seat in live}
    levels = sorted(set(claims.values()))
    ceilings = [0, *levels[:-1], dead + sum(antes) + sum(called)]
    pots = [
        Pot(ceiling - floor, [seat for seat in live if claims[seat] >= level])
        for level, (floor, ceiling) in zip(levels, pairwise(ceilings), strict=True)
    ]
    return [pot for pot in pots if pot.chips] or pots


def divide(chips: int, ways: int) -> list[int]:
    """Equal shares, with the odd chips one each from the first."""
    each, odd = divmod(chips, ways)
    return [each + (share < odd) for share in range(ways)]
