"""Each hand's or range's share of the pot, over all the ways in which the cards can come."""

from collections.abc import Iterable, Iterator, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from scorelog.domain.poker import boards, deals
from scorelog.domain.poker.batch import Ints, look_ups, strengths
from scorelog.domain.poker.cards import Card, suit_of
from scorelog.domain.poker.equity_question import Equity, EquityQuestion, HandEquity
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.ranges import Hole

# What counts as quick: about a second.
MOST_LOOK_UPS = 15_000_000
MOST_ROWS = 200_000
MOST_HANDS_DEALT = 10_000_000
MOST_HANDS_IN_MATCHUPS = 200
"""Before the flop, where each matchup has its boards grouped anew."""

_Batch = tuple[NDArray[np.float64], Ints]
"""Each seat's part of the pot in some deals, a row a seat, and how many real deals each is."""


def equity(question: EquityQuestion) -> Equity:
    has_ranges = len(question.known_hands) < len(question.hands)
    batches, exact = _with_ranges(question) if has_ranges else _with_known_hands(question)
    total, sums = 0, np.zeros((4, len(question.hands)))
    for shares, weights in batches:
        total += int(weights.sum())
        sums += np.array([shares == 1, (shares > 0) & (shares < 1), shares, shares**2]) @ weights
    return Equity(
        exact=exact,
        boards=total,
        seed=None if exact else question.seed,
        hands=[
            HandEquity(
                wins=int(wins),
                ties=int(ties),
                equity=won / total,
                error=0
                if exact
                else 1.96 * (max(squares - won**2 / total, 0) / (total - 1) / total) ** 0.5,
                combinations=len(question.hands_left_in(hand)),
            )
            for hand, (wins, ties, won, squares) in zip(question.hands, sums.T, strict=True)
        ],
    )


def _with_known_hands(question: EquityQuestion) -> tuple[Iterable[_Batch], bool]:
    runouts, exact = _runouts(question)
    return [(_shares(question, question.known_hands, runouts.cards), runouts.weights)], exact


def _with_ranges(question: EquityQuestion) -> tuple[Iterable[_Batch], bool]:
    """Take every deal, or else every matchup with its boards in groups, or else a sample."""
    ranges, seats = list(map(question.hands_left_in, question.hands)), len(question.hands)
    stub = [card for card in question.rules.cards if card not in (*question.board, *question.dead)]
    size, effort = question.to_come, _look_ups_a_row(question)
    if (matchups := deals.every_matchup(ranges)) is not None:
        if len(matchups) * comb(len(stub), size) * effort <= MOST_HANDS_DEALT:
            return _of_deals(question, deals.every_deal(matchups, stub, size)), True
        if len(matchups) * effort <= 24 * MOST_HANDS_IN_MATCHUPS:
            alike = deals.alike_but_for_suits(matchups, question.board, question.dead)
            if len(alike) * effort * seats // 2 <= MOST_HANDS_IN_MATCHUPS:
                return _of_matchups(question, alike.items()), True
    count = min(MOST_ROWS, MOST_HANDS_DEALT // effort)
    free = [card for card in stub if card not in question.dealt]
    return _of_deals(
        question, [deals.sampled_deals(ranges, stub, free, size, count, question.seed)]
    ), False


def _of_deals(question: EquityQuestion, some: Iterable[deals.Deals]) -> Iterator[_Batch]:
    for hands, to_come in some:
        yield _shares(question, list(hands.swapaxes(0, 1)), to_come), np.ones(len(hands), np.int64)


def _of_matchups(
    question: EquityQuestion, counted: Iterable[tuple[Sequence[Hole], int]]
) -> Iterator[_Batch]:
    for hands, times in counted:
        batches, _ = _with_known_hands(question.model_copy(update={"hands": hands}))
        yield from ((shares, weights * times) for shares, weights in batches)


def _look_ups_a_row(question: EquityQuestion) -> int:
    rules = question.rules
    return len(question.hands) * sum(
        len(look_ups(evaluator, rules.hole_cards, rules.board_cards, rules.must_use))
        for evaluator in evaluators(rules)
    )


def _runouts(question: EquityQuestion) -> tuple[boards.Runouts, bool]:
    rules, size, dealt = question.rules, question.to_come, question.dealt
    stub = [card for card in rules.cards if card not in dealt]
    most = min(MOST_ROWS, MOST_LOOK_UPS // _look_ups_a_row(question))
    # With at most two hole cards in play a flush needs three on the board, so one suit at most.
    if (rules.must_use or rules.hole_cards) <= 2:
        grouped = boards.grouped_runouts(stub, size, [_to_flush(question, s) for s in range(4)])
        if len(grouped.cards) <= most:
            return grouped, True
    elif comb(len(stub), size) <= most:
        return boards.every_runout(stub, size), True
    return boards.sampled_runouts(stub, size, most, question.seed), False


def _to_flush(question: EquityQuestion, suit: int) -> int:
    held = max(sum(suit_of(card) == suit for card in hand) for hand in question.known_hands)
    if must_use := question.rules.must_use:
        if held < must_use:
            return question.to_come + 1
        held = must_use
    return 5 - held - sum(suit_of(card) == suit for card in question.board)


def _shares(
    question: EquityQuestion, hands: Sequence[Sequence[Card] | Ints], to_come: Ints
) -> NDArray[np.float64]:
    """Each hand's part of the pot on each board, a row a hand."""
    rules, known = question.rules, np.array(question.board, dtype=np.int64)
    complete_boards = np.hstack([np.tile(known, (len(to_come), 1)), to_come])
    shares, halves = [], []
    for evaluator in evaluators(rules):
        ranked = np.array(
            [strengths(evaluator, hand, complete_boards, rules.must_use) for hand in hands]
        )
        top = ranked.max(axis=0)
        winning = ranked == top
        shares.append(winning * (top > 0) / winning.sum(axis=0))
        halves.append(top > 0)
    parts: NDArray[np.float64] = np.sum(shares, axis=0) / np.sum(halves, axis=0)
    return parts
