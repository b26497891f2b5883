"""Each known hand's share of the pot, over all the ways in which the board can come."""

from math import comb
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Value
from scorelog.domain.poker import boards
from scorelog.domain.poker.batch import Ints, look_ups, strengths
from scorelog.domain.poker.cards import Cards, require_distinct, suit_of
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.rules import Rules

# What counts as quick: about a second.
MOST_LOOK_UPS = 15_000_000
MOST_ROWS = 200_000


class EquityQuestion(Value):
    rules: Rules = Field(default="holdem", validate_default=True)
    hands: Annotated[list[Cards], Field(min_length=2, max_length=10, examples=[["As Ah", "Ks Kh"]])]
    board: Cards = Field(default=(), examples=[""])
    dead: Cards = Field(default=(), description="Cards that cannot come, such as a folded hand.")
    seed: int = Field(default=0, ge=0, description="For the sample, where one is needed.")

    @model_validator(mode="after")
    def _could_be_dealt(self) -> Self:
        self.rules.require_board(self.board, complete=False)
        for number, hand in enumerate(self.hands, 1):
            self.rules.require_hole_cards(hand, f"hand {number}")
        require_distinct(self.dealt, "at this table")
        self.rules.require_in_deck(self.dealt)
        if len(self.dealt) + self.to_come > 4 * len(self.rules.deck):
            raise Malformed(
                "Too few cards are left to complete the board.", code="too_few_cards_left"
            )
        return self

    @property
    def dealt(self) -> list[int]:
        return [*self.board, *self.dead, *(card for hand in self.hands for card in hand)]

    @property
    def to_come(self) -> int:
        return self.rules.board_cards - len(self.board)


class HandEquity(Value):
    wins: int = Field(description="Boards on which it takes the whole pot.")
    ties: int = Field(description="Boards on which it takes a part.")
    equity: float
    error: float = Field(description="Half the width of a 95% confidence interval; 0 if exact.")


class Equity(Value):
    exact: bool
    boards: int
    seed: int | None
    hands: list[HandEquity]


def equity(question: EquityQuestion) -> Equity:
    runouts, exact = _runouts(question)
    known = np.tile(np.array(question.board, dtype=np.int64), (len(runouts.cards), 1))
    shares = _shares(question, np.hstack([known, runouts.cards]))
    weights, total = runouts.weights, int(runouts.weights.sum())
    return Equity(
        exact=exact,
        boards=total,
        seed=None if exact else question.seed,
        hands=[
            HandEquity(
                wins=int(weights[share == 1].sum()),
                ties=int(weights[(share > 0) & (share < 1)].sum()),
                equity=float((share * weights).sum() / total),
                error=0 if exact else float(1.96 * share.std(ddof=1) / total**0.5),
            )
            for share in shares
        ],
    )


def _runouts(question: EquityQuestion) -> tuple[boards.Runouts, bool]:
    rules, size, dealt = question.rules, question.to_come, question.dealt
    stub = [card for card in rules.cards if card not in dealt]
    per_row = len(question.hands) * sum(
        len(look_ups(evaluator, rules.hole_cards, rules.board_cards, rules.must_use))
        for evaluator in evaluators(rules)
    )
    most = min(MOST_ROWS, MOST_LOOK_UPS // per_row)
    # With at most two hole cards in play a flush needs three on the board, so one suit at most.
    if (rules.must_use or rules.hole_cards) <= 2:
        grouped = boards.grouped_runouts(stub, size, [_to_flush(question, s) for s in range(4)])
        if len(grouped.cards) <= most:
            return grouped, True
    elif comb(len(stub), size) <= most:
        return boards.every_runout(stub, size), True
    return boards.sampled_runouts(stub, size, most, question.seed), False


def _to_flush(question: EquityQuestion, suit: int) -> int:
    held = max(sum(suit_of(card) == suit for card in hand) for hand in question.hands)
    if must_use := question.rules.must_use:
        if held < must_use:
            return question.to_come + 1
        held = must_use
    return 5 - held - sum(suit_of(card) == suit for card in question.board)


def _shares(question: EquityQuestion, complete_boards: Ints) -> NDArray[np.float64]:
    """Each hand's part of the pot on each board, a row a hand."""
    rules = question.rules
    shares, halves = [], []
    for evaluator in evaluators(rules):
        ranked = np.array(
            [strengths(evaluator, hand, complete_boards, rules.must_use) for hand in question.hands]
        )
        top = ranked.max(axis=0)
        winning = ranked == top
        shares.append(winning * (top > 0) / winning.sum(axis=0))
        halves.append(top > 0)
    parts: NDArray[np.float64] = np.sum(shares, axis=0) / np.sum(halves, axis=0)
    return parts
