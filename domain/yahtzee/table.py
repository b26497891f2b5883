"""The state of a game, and how each event changes it."""

from typing import NamedTuple, assert_never

from scorelog.domain.dice.outcomes import Dice
from scorelog.domain.yahtzee.card import BOXES, Box, Card, choices
from scorelog.domain.yahtzee.messages import (
    BoxScored,
    FairDiceRolled,
    GameGivenUp,
    RealDiceRolled,
    SeedRevealed,
    YahtzeeEvent,
    YahtzeeOpened,
)

ROLLS_A_TURN = 3


class Table(NamedTuple):
    opened: YahtzeeOpened
    cards: tuple[Card, ...]
    turns_taken: int = 0
    dice: Dice = ()
    rolls_left: int = ROLLS_A_TURN
    fair_rolls: int = 0
    given_up: bool = False
    seed: str | None = None
    """Once it has been revealed."""
    given_up_by: int | None = None

    @property
    def turns_left(self) -> int:
        return len(BOXES) * len(self.cards) - self.turns_taken

    @property
    def finished(self) -> bool:
        return self.given_up or not self.turns_left

    @property
    def seat(self) -> int:
        return self.turns_taken % len(self.cards) + 1

    @property
    def card(self) -> Card:
        return self.cards[self.seat - 1]

    @property
    def computer_to_move(self) -> bool:
        return self.seat in self.opened.computers and not self.finished

    @property
    def choices(self) -> dict[Box, int]:
        if self.finished or not self.dice:
            return {}
        return choices(self.card.boxes, self.dice, self.opened.joker)


def initial(opened: YahtzeeOpened) -> Table:
    return Table(opened, cards=(Card({}),) * len(opened.players))


def evolve(table: Table, event: YahtzeeEvent) -> Table:
    match event:
        case RealDiceRolled():
            return table._replace(dice=event.dice, rolls_left=table.rolls_left - 1)
        case FairDiceRolled():
            left, rolls = table.rolls_left - 1, table.fair_rolls + 1
            return table._replace(dice=event.dice, rolls_left=left, fair_rolls=rolls)
        case BoxScored():
            boxes, bonus = table.card
            cards = list(table.cards)
            cards[table.seat - 1] = Card(boxes | {event.box: event.points}, bonus + event.bonus)
            return table._replace(
                cards=tuple(cards),
                turns_taken=table.turns_taken + 1,
                dice=(),
                rolls_left=ROLLS_A_TURN,
            )
        case GameGivenUp():
            return table._replace(given_up=True, given_up_by=event.seat)
        case SeedRevealed():
            return table._replace(seed=event.seed)
    assert_never(event)
