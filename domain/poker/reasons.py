"""Why a hand won, as data. `wording` turns it into English; the page, into other languages."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from scorelog.domain.messages import Value
from scorelog.domain.poker.best import Best, best_five
from scorelog.domain.poker.cards import RANKS, Card, rank_of
from scorelog.domain.poker.evaluator import Evaluator, evaluators
from scorelog.domain.poker.rules import Category, RuleSet

# How many of a hand's ranks make its category. The rest are kickers.
NAMING_RANKS: dict[Category, int] = {
    "straight_flush": 5,
    "four_of_a_kind": 1,
    "full_house": 2,
    "flush": 5,
    "straight": 5,
    "three_of_a_kind": 1,
    "two_pair": 2,
    "pair": 1,
    "high_card": 1,
}


class Held(Value):
    category: Category
    ranks: list[str] = Field(description="In the order in which they break ties.")

    @classmethod
    def of(cls, best: Best) -> "Held":
        return cls(category=best.value.category, ranks=[RANKS[rank] for rank in best.value.ranks])


class Reason(Value):
    decided_by: Literal["category", "rank", "kicker", "tie", "unopposed"]
    low: bool = False
    winners: list[int]
    winning: Held | None = Field(default=None, description="Null where no cards were shown.")
    runner_up: int | None = None
    losing: Held | None = None
    position: int | None = Field(default=None, description="The index of the rank that decided.")
    on_board: list[str] = Field(default=[], description="In a tie, the ranks that the board gave.")


class Note(Value):
    """Something that looks like a better hand than it is."""

    seat: int
    kind: Literal["ace_is_high", "must_use"]
    looks_like: Category


def reason_for(hands: Mapping[int, Best], board: Sequence[Card], low: bool) -> Reason:
    """Set the winners among `hands`, by seat, against the best of the rest."""
    top = max(hands.values())
    winners = [seat for seat, best in hands.items() if best.strength == top.strength]
    reason = Reason(decided_by="unopposed", low=low, winners=winners, winning=Held.of(top))
    if len(winners) > 1:
        own = {rank_of(card) for seat in winners for card in hands[seat].cards if card not in board}
        shared = [RANKS[rank] for rank in top.value.ranks if rank % len(RANKS) not in own]
        return reason.model_copy(update={"decided_by": "tie", "on_board": shared})
    if len(hands) == 1:
        return reason
    runner_up = max(sorted(hands.keys() - winners), key=lambda seat: hands[seat].strength)
    won, lost = top.value, hands[runner_up].value
    decided_by, position = "category", None
    if won.category == lost.category:
        position = next(at for at, rank in enumerate(won.ranks) if rank != lost.ranks[at])
        decided_by = "rank" if position < NAMING_RANKS[won.category] else "kicker"
    return reason.model_copy(
        update={
            "decided_by": decided_by,
            "position": position,
            "runner_up": runner_up,
            "losing": Held.of(hands[runner_up]),
        }
    )


def notes_for(seat: int, hole: Sequence[Card], board: Sequence[Card], rules: RuleSet) -> list[Note]:
    if rules.high is None:
        return []
    evaluator = evaluators(rules)[0]
    must_use = rules.must_use if board else None
    notes = []
    actual = _category(evaluator, hole, board, must_use)
    held = {RANKS[rank_of(card)] for card in (*hole, *board)}
    if rules.high.aces == "high" and held >= {"A", *rules.deck[:4]}:
        lenient = rules.model_copy(update={"high": rules.high.model_copy(update={"aces": "both"})})
        wheel = _category(evaluators(lenient)[0], hole, board, must_use)
        if wheel != actual and "straight" in wheel:
            notes.append(Note(seat=seat, kind="ace_is_high", looks_like=wheel))
    if must_use and (free := _category(evaluator, hole, board, None)) != actual:
        notes.append(Note(seat=seat, kind="must_use", looks_like=free))
    return notes


def _category(
    evaluator: Evaluator, hole: Sequence[Card], board: Sequence[Card], must_use: int | None
) -> Category:
    best = best_five(evaluator, hole, board, must_use)
    assert best, "every hand qualifies for high"
    return best.value.category
