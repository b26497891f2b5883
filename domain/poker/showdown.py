"""Settling a showdown: who wins which pot, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from scorelog.domain.messages import Value
from scorelog.domain.players import Player
from scorelog.domain.poker.best import Best, best_five
from scorelog.domain.poker.cards import Card, Cards
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.pots import Pot, divide, make_pots, uncalled
from scorelog.domain.poker.reasons import Reason, reason_for
from scorelog.domain.poker.rules import LowRanking, RuleSet


class Seat(Value):
    player: Player
    cards: Cards
    bet: int
    folded: bool
    ante: int = 0


class Award(Value):
    """A pot, or its high or low half."""

    chips: list[int] = Field(description="What each of the reason's winners takes.")
    reason: Reason


class Settlement(NamedTuple):
    hands: list[dict[int, Best]]
    """For each ranking, the hands that were shown and that qualify, by seat."""
    pots: list[tuple[Pot, list[Award]]]
    returned: list[int]
    payouts: list[int]


def settle(
    rules: RuleSet,
    board: Sequence[Card],
    seats: Sequence[Seat],
    dead: int,
    *,
    halves_apart: bool = False,
    antes_are_dead: bool = False,
) -> Settlement:
    """`halves_apart` deals out each half's odd chips with no regard to the other half's.

    With `antes_are_dead`, a seat that is all in for less than the ante can win all the antes.
    """
    live = {number: seat.cards for number, seat in enumerate(seats, 1) if not seat.folded}
    shown = live if len(board) == rules.board_cards and all(live.values()) else {}
    hands = [
        {
            number: best
            for number, cards in shown.items()
            if (best := best_five(evaluator, cards, board, rules.must_use))
        }
        for evaluator in evaluators(rules)
    ]
    bets, antes = [seat.bet for seat in seats], [seat.ante for seat in seats]
    if antes_are_dead:
        dead, antes = dead + sum(antes), []
    made = make_pots(bets, list(live), dead, antes)
    pots = [(pot, _awards(pot, rules, hands, board)) for pot in made]
    if not halves_apart:
        pots = [(pot, _evened(*awards) if len(awards) == 2 else awards) for pot, awards in pots]
    returned = uncalled(bets)
    payouts = list(returned)
    for _, awards in pots:
        for award in awards:
            for seat, chips in zip(award.reason.winners, award.chips, strict=True):
                payouts[seat - 1] += chips
    return Settlement(hands, pots, returned, payouts)


def as_paid(
    rules: RuleSet,
    board: Sequence[Card],
    seats: Sequence[Seat],
    dead: int,
    payouts: Sequence[int] | None,
) -> Settlement:
    """Return the settlement of a stored showdown, which may be that of an earlier release."""
    for older in ({}, {"antes_are_dead": True}):
        if (settled := settle(rules, board, seats, dead, **older)).payouts == payouts:
            return settled
    return settle(rules, board, seats, dead, halves_apart=True, antes_are_dead=True)


def _awards(
    pot: Pot, rules: RuleSet, hands: Sequence[dict[int, Best]], board: Sequence[Card]
) -> list[Award]:
    if len(pot.seats) == 1:
        return [Award(chips=[pot.chips], reason=Reason(decided_by="unopposed", winners=pot.seats))]
    reasons = [
        reason_for(contenders, board, low=isinstance(ranking, LowRanking))
        for ranking, by_seat in zip(rules.rankings, hands, strict=True)
        if (contenders := {seat: by_seat[seat] for seat in pot.seats if seat in by_seat})
    ]
    return [
        Award(chips=divide(half, len(reason.winners)), reason=reason)
        for reason, half in zip(reasons, divide(pot.chips, len(reasons)), strict=True)
    ]


def _evened(high: Award, low: Award) -> list[Award]:
    """Move the low half's odd chips, so that hands that tie both ways differ by a chip at most."""
    highs, lows = (dict(zip(a.reason.winners, a.chips, strict=True)) for a in (high, low))
    if both := [seat for seat in highs if seat in lows]:
        shares = divide(sum(highs[seat] + lows[seat] for seat in both), len(both))
        lows |= {seat: share - highs[seat] for seat, share in zip(both, shares, strict=True)}
    return [high, Award(chips=list(lows.values()), reason=low.reason)]
