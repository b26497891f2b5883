"""Advice on a move, and a review of the moves made, from the solved strategy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from scorelog.domain.game import Fact
from scorelog.domain.history import still_standing
from scorelog.domain.yahtzee import keeps
from scorelog.domain.yahtzee.advice import (
    Advice,
    Decision,
    Fill,
    FillOption,
    Keep,
    KeepOption,
    Option,
    Review,
    require_a_move_to_make,
)
from scorelog.domain.yahtzee.card import BOXES, UPPER_GOAL
from scorelog.domain.yahtzee.messages import (
    BoxScored,
    ComputerRolls,
    ComputerScores,
    FairDiceRolled,
    RealDiceRolled,
    RollYahtzeeDice,
    ScoreBox,
    YahtzeeOpened,
)
from scorelog.domain.yahtzee.solver import Strategy, worth_of_boxes
from scorelog.domain.yahtzee.table import Table, evolve, initial


def advise(strategy: Strategy, table: Table) -> Advice:
    require_a_move_to_make(table)
    options = sorted(_options(strategy, table), key=lambda option: -round(option.expected, 9))
    top = options[0]
    best = Keep(keep=top.keep) if isinstance(top, Keep) else Fill(box=top.box)
    return Advice(best=best, expected=top.expected, options=options)


def best_move(strategy: Strategy, table: Table) -> RollYahtzeeDice | ScoreBox:
    best, computer = advise(strategy, table).best, table.computer_to_move
    if isinstance(best, Keep):
        return (ComputerRolls if computer else RollYahtzeeDice)(keep=list(best.keep))
    return (ComputerScores if computer else ScoreBox)(box=best.box)


def review(strategy: Strategy, facts: Sequence[Fact]) -> Review:
    opened = facts[0].event
    assert isinstance(opened, YahtzeeOpened)
    table, decisions, final_dice_only = initial(opened), [], False
    for version, _, event in still_standing(facts)[1:]:
        if table.dice and isinstance(event, RealDiceRolled | FairDiceRolled | BoxScored):
            is_box = isinstance(event, BoxScored)
            faced = table._replace(rolls_left=0) if final_dice_only and is_box else table
            decisions.append(_decision(strategy, faced, version, event))
        # One entry of real dice may be what three rolls came to, unless it says that it kept none.
        final_dice_only = (
            isinstance(event, RealDiceRolled) and not table.dice and event.keep is None
        )
        table = evolve(table, event)  # type: ignore[arg-type]
    seats = range(1, len(table.cards) + 1)
    costs = [sum(made.cost for made in decisions if made.seat == seat) for seat in seats]
    return Review(decisions=decisions, costs=costs)


def _decision(
    strategy: Strategy,
    table: Table,
    version: int,
    event: RealDiceRolled | FairDiceRolled | BoxScored,
) -> Decision:
    options = advise(strategy, table).options
    chosen: Option
    assumed = isinstance(event, RealDiceRolled) and event.keep is None
    if isinstance(event, BoxScored):
        chosen = next(o for o in options if isinstance(o, Fill) and o.box == event.box)
    elif event.keep is None:
        thrown = Counter(event.dice)
        chosen = next(o for o in options if isinstance(o, Keep) and Counter(o.keep) <= thrown)
    elif len(event.keep) == 5:
        passed = advise(strategy, table._replace(rolls_left=table.rolls_left - 1))
        chosen = KeepOption(keep=event.keep, expected=passed.expected)
    else:
        kept = tuple(sorted(event.keep))
        chosen = next(o for o in options if isinstance(o, Keep) and o.keep == kept)
    return Decision(
        version=version,
        seat=table.seat,
        round=len(table.card.boxes) + 1,
        dice=table.dice,
        rolls_left=table.rolls_left,
        chosen=chosen,
        assumed=assumed,
        best=options[0],
        cost=round(options[0].expected - chosen.expected, 9) + 0.0,
    )


def _options(strategy: Strategy, table: Table) -> Iterator[Option]:
    """Boxes before keeps, so that a tie ends the turn. Keeping all five is never better."""
    card = table.card
    filled = sum(1 << BOXES.index(box) for box in card.boxes)
    upper, scored = min(card.upper_subtotal, UPPER_GOAL), int(card.has_scored_a_yahtzee)
    if not table.dice:
        yield KeepOption(keep=(), expected=strategy[filled, upper, scored])
        return
    dice = tuple(sorted(table.dice))
    by_box = dict(
        worth_of_boxes(strategy, table.opened.joker, filled, np.array([upper]), np.array([scored]))
    )
    for box in table.choices:
        yield FillOption(box=box, expected=by_box[BOXES.index(box)][keeps.ROW[dice], 0])
    if table.rolls_left:
        of_rolls = np.maximum.reduce(list(by_box.values()))
        if table.rolls_left == 2:
            of_rolls = keeps.with_a_reroll(of_rolls)
        levels = keeps.worth_of_keeps(of_rolls)
        for size in reversed(range(5)):
            for keep in sorted(set(combinations(dice, size))):
                yield KeepOption(keep=keep, expected=levels[size][keeps.ROW[keep], 0])
