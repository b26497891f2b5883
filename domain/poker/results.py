"""A comparison or a showdown as it is shown."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from scorelog.domain.messages import Value
from scorelog.domain.poker import wording
from scorelog.domain.poker.best import Best, best_five
from scorelog.domain.poker.cards import Card, names
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.hand import HandResult
from scorelog.domain.poker.reasons import Held, Note, Reason, notes_for, reason_for
from scorelog.domain.poker.rules import RuleSet
from scorelog.domain.poker.showdown import Award, Seat, Settlement, settle


class Five(Held):
    best: list[str] = Field(description="The five cards that play.")
    description: str


class ShownHand(Five):
    cards: list[str]
    low: Five | None = Field(default=None, description="In a hi-lo game, if it qualifies.")


class Comparison(Value):
    type: Literal["compare"] = "compare"
    result: Literal["WIN", "LOSS", "TIE"] = Field(description="For the first hand.")
    hands: list[ShownHand]
    explanation: str
    reason: Reason
    notes: list[Note]


class ShownPot(Value):
    amount: int
    eligible: list[int]
    winners: list[int]
    awards: list[Award]
    explanation: str


class Showdown(Value):
    type: Literal["showdown"] = "showdown"
    board: list[str]
    names: list[str]
    winners: list[int]
    bets: list[int]
    antes: list[int] = Field(default=[])
    dead: int = Field(default=0, description="Chips in the pot that no seat was charged for.")
    payouts: list[int] = Field(description="With uncalled bets, so they add up to what went in.")
    returned: list[int]
    pots: list[ShownPot]
    hands: list[ShownHand | None] = Field(description="Null for a seat that showed none.")
    explanation: str
    notes: list[Note]


def comparison(rules: RuleSet, hands: Sequence[Sequence[Card]]) -> Comparison:
    low, labels = rules.high is None, ["Hand 1", "Hand 2"]
    evaluator = evaluators(rules)[0]
    best = {n: five for n, cards in enumerate(hands, 1) if (five := best_five(evaluator, cards))}
    reason = reason_for(best, (), low)
    notes = [note for n, cards in enumerate(hands, 1) for note in notes_for(n, cards, (), rules)]
    sentences = [
        wording.explain(reason, labels, tie="they tie"),
        *(wording.explain_note(note, labels, rules) for note in notes),
    ]
    return Comparison(
        result=HandResult.between(best[1].strength, best[2].strength).name,
        hands=[_shown(cards, best[n], low) for n, cards in enumerate(hands, 1)],
        explanation=" ".join(sentences),
        reason=reason,
        notes=notes,
    )


def showdown(
    rules: RuleSet,
    board: Sequence[Card],
    seats: Sequence[Seat],
    dead: int,
    settled: Settlement | None = None,
) -> Showdown:
    settled = settled or settle(rules, board, seats, dead)
    labels = [seat.player.name for seat in seats]
    contested = sum(not seat.folded for seat in seats) > 1
    pots = [
        ShownPot(
            amount=pot.chips,
            eligible=pot.seats,
            winners=sorted({seat for award in awards for seat in award.reason.winners}),
            awards=awards,
            explanation=_explain_pot(awards, labels, rules, contested),
        )
        for pot, awards in settled.pots
    ]
    first, *second = settled.hands
    lows = second[0] if second else {}
    notes = [note for n in first for note in notes_for(n, seats[n - 1].cards, board, rules)]
    titles = ["Main pot: ", *(f"Side pot {n}: " for n in range(1, len(pots)))]
    sentences = [
        *(titles[at] * (len(pots) > 1) + pot.explanation for at, pot in enumerate(pots)),
        *(wording.explain_note(note, labels, rules) for note in notes),
    ]
    return Showdown(
        board=names(board),
        names=labels,
        winners=sorted({seat for pot in pots for seat in pot.winners}),
        bets=[seat.bet for seat in seats],
        antes=[seat.ante for seat in seats],
        dead=dead,
        payouts=settled.payouts,
        returned=settled.returned,
        pots=pots,
        hands=[
            _shown(seat.cards, first[n], rules.high is None, lows.get(n)) if n in first else None
            for n, seat in enumerate(seats, 1)
        ],
        explanation=" ".join(sentences),
        notes=notes,
    )


def _explain_pot(awards: list[Award], labels: list[str], rules: RuleSet, contested: bool) -> str:
    reason = awards[0].reason
    if reason.winning is None and contested:
        return f"Only {labels[reason.winners[0] - 1]} is left in it."
    if reason.winning is None or len(rules.rankings) == 1:
        return wording.explain(reason, labels)
    if len(awards) == 1:
        return f"{wording.explain(reason, labels)} No hand qualifies for low."
    high, low = (wording.explain(award.reason, labels, "that half is split") for award in awards)
    return f"High: {high} Low: {low}"


def _five(best: Best, low: bool) -> Five:
    held = Held.of(best)
    return Five(**dict(held), best=names(best.cards), description=wording.describe(held, low))


def _shown(cards: Sequence[Card], best: Best, is_low: bool, low: Best | None = None) -> ShownHand:
    five = _five(best, is_low)
    return ShownHand(**dict(five), cards=names(cards), low=_five(low, True) if low else None)
