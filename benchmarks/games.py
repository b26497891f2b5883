"""The poker evaluator and the Yahtzee solver beside others."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import eval7
import numpy
import phevaluator
import treys

from benchmarks.figures import Figure, seconds
from scorelog.domain.payments import fewest_payments
from scorelog.domain.poker.cards import NAMES
from scorelog.domain.poker.equity import EquityQuestion, equity
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.rules import rule_set
from scorelog.domain.yahtzee.coach import advise
from tests.support.stories import given, real_dice, roll

DECK = [name.capitalize() for name in NAMES]
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def poker(folder: Path) -> Iterator[Figure]:
    [ours], theirs, random = evaluators(rule_set("holdem")), treys.Evaluator(), Random(1)
    from_strings = {
        "scorelog": lambda hand: ours.strength(hand),
        "treys": lambda hand: theirs.evaluate(list(map(treys.Card.new, hand)), []),
        "phevaluator": lambda hand: phevaluator.evaluate_cards(*hand),
        "eval7": lambda hand: eval7.evaluate(list(map(eval7.Card, hand))),
    }
    for size in (5, 7):
        hands = [random.sample(DECK, size) for _ in range(30_000)]
        rates = _rates({name: (rank, hands) for name, rank in from_strings.items()})
        yield from (
            Figure(f"{size} cards from strings, {name}, hands/s", rates[name]) for name in rates
        )
        own = rates.pop("scorelog")
        yield Figure(
            f"{size} cards from strings, times the fastest", own / max(rates.values()), at_least=1.3
        )
    as_treys = [list(map(treys.Card.new, hand)) for hand in hands]
    rates = _rates(
        {
            "scorelog": (ours.strength_of_parsed, list(map(ours.parse, hands))),
            "treys": (partial(theirs.evaluate, []), as_treys),
        }
    )
    yield Figure("7 parsed cards, scorelog, hands/s", rates["scorelog"])
    yield Figure("7 parsed cards, times treys", rates["scorelog"] / rates["treys"], at_least=15)

    question = EquityQuestion(hands=["AsKs", "QdQc"])
    exact, loop = (
        median(seconds(partial(equity, question)) for _ in range(3)),
        seconds(_loop_over_eval7),
    )
    yield Figure("Preflop equity, scorelog, ms", exact * 1e3)
    yield Figure("Preflop equity, times as fast as a loop over eval7", loop / exact, at_least=20)

    ranged = EquityQuestion(hands=["AcKc", "TT+,AQs+,AKo"])
    took, hands = (
        median(seconds(partial(equity, ranged)) for _ in range(3)),
        ranged.hands_left_in(ranged.hands[1]),
    )
    yield Figure("A hand against a range, scorelog, ms", took * 1e3)
    # eval7's exact function takes only a whole board, so its loop is counted once a hand.
    yield Figure(
        "A hand against a range, times as fast as a loop over eval7",
        loop * len(hands) / took,
        at_least=1,
    )
    nets = [[random.randint(-9_000, 9_000) for _ in range(15)] for _ in range(20)]
    waits = [seconds(partial(fewest_payments, dict(enumerate([*it, -sum(it)])))) for it in nets]
    yield Figure("Settling sixteen people, slowest of 20, ms", max(waits) * 1e3, at_most=100)

    setup = (
        "from scorelog.domain.poker.evaluator import *; from scorelog.domain.poker import rule_set"
    )
    taken, _, grown = _alone(setup, "evaluators(rule_set('omaha-hi-lo'))")
    yield Figure("Tables of a hi-lo rule set, s", taken, at_most=0.5)
    yield Figure("Tables of a hi-lo rule set, MB", grown, at_most=50)


def yahtzee(folder: Path) -> Iterator[Figure]:
    setup = "import numpy; from scorelog.domain.yahtzee.solver import solve"
    file = folder / "strategy.npy"
    ours, peak, _ = _alone(setup, f"numpy.save({str(file)!r}, solve('forced'))")
    theirs, *_ = _alone("import yatzy_solver as ys", "ys.Solver.build(ys.Variant('american'))")
    yield Figure("Yahtzee solve, scorelog, s", ours)
    yield Figure("Yahtzee solve, yatzy-solver, s", theirs)
    yield Figure("Yahtzee solve, times as fast", theirs / ours, at_least=1.5)
    yield Figure("Yahtzee solve, peak MB", peak, at_most=500)

    ask = partial(advise, numpy.load(file), given(real_dice(), roll("12346")).state)
    yield Figure(
        "Advice on a first roll, ms", median(seconds(ask) for _ in range(200)) * 1e3, at_most=5
    )


def _rates(contestants: dict[str, tuple[Callable[[Any], object], list[Any]]]) -> dict[str, float]:
    """The best of five turns each, taken in rotation."""
    rates = dict.fromkeys(contestants, 0.0)
    for name in [*contestants] * 5:
        rank, hands = contestants[name]
        rates[name] = max(rates[name], len(hands) / seconds(partial(list, map(rank, hands))))
    return rates


def _loop_over_eval7() -> None:
    hands = [[eval7.Card(card) for card in hand] for hand in (("As", "Ks"), ("Qd", "Qc"))]
    one, two = map(tuple, hands)
    stub = [card for card in map(eval7.Card, DECK) if card not in one + two]
    rank = eval7.evaluate
    assert sum(rank(one + board) > rank(two + board) for board in combinations(stub, 5)) == 787_966


def _alone(setup: str, work: str) -> list[float]:
    """Seconds, peak MB and MB added, in a new process on one thread."""
    program = f"""{setup}
import time
peak = lambda: int(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0]) * 1024 / 1e6
before, start = peak(), time.perf_counter()
{work}
print(time.perf_counter() - start, peak(), peak() - before)
"""
    return list(
        map(float, subprocess.check_output([sys.executable, "-c", program], env=ONE_THREAD).split())
    )
