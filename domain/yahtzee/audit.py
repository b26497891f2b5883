"""Recomputing a game's fair rolls from its seed, and its scores from its dice."""

from collections import Counter
from collections.abc import Sequence

from scorelog.domain.game import Audit, Fact
from scorelog.domain.history import still_standing
from scorelog.domain.yahtzee.card import yahtzee_bonus
from scorelog.domain.yahtzee.fair import commitment_to, fair_roll
from scorelog.domain.yahtzee.messages import (
    BoxScored,
    FairDiceRolled,
    RealDiceRolled,
    SeedRevealed,
    YahtzeeOpened,
)
from scorelog.domain.yahtzee.table import Table, evolve, initial


def audit(facts: Sequence[Fact], sealed: str | None) -> Audit:
    opened = facts[0].event
    assert isinstance(opened, YahtzeeOpened)
    revealed = [fact.event.seed for fact in facts if isinstance(fact.event, SeedRevealed)]
    seeds = [*revealed, *([sealed] if sealed else [])]
    if any(commitment_to(seed) != opened.commitment for seed in seeds):
        return Audit(problem="The seed is not the one that the opening committed to.")
    seed = seeds[0] if seeds else None

    table = initial(opened)
    for version, _, event in still_standing(facts)[1:]:
        if problem := _problem(table, event, seed):
            return Audit(problem=f"Event {version}: {problem}")
        table = evolve(table, event)  # type: ignore[arg-type]
    if table.finished and opened.commitment and not revealed:
        return Audit(problem="The game is over, but its seed was not revealed.")
    return Audit(checked=table.fair_rolls) if seed else Audit(unchecked=table.fair_rolls)


def _problem(table: Table, event: object, seed: str | None) -> str | None:
    match event:
        case RealDiceRolled() if table.opened.dice == "fair":
            return "real dice were used in a game with fair ones."
        case FairDiceRolled(number=number, salt=salt, keep=keep, dice=dice):
            if number != table.fair_rolls + 1 or not table.rolls_left:
                return f"roll {number} is out of turn."
            if Counter(keep) - Counter(table.dice):
                return f"roll {number} keeps dice that were not on the table."
            if seed and dice != (true := fair_roll(seed, number, salt, keep)):
                return f"roll {number} shows {_spelt(dice)}, but the seed gives {_spelt(true)}."
        case BoxScored(box=box, points=points, bonus=bonus):
            if table.choices.get(box) != points:
                return f"{_spelt(table.dice) or 'no roll'} does not score {points} as {box}."
            if bonus != yahtzee_bonus(table.card, table.dice, table.opened.joker):
                return f"the bonus of {bonus} is wrong."
    return None


def _spelt(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))
