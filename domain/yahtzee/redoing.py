"""From an event back to the command that makes it.

The seed may still be secret, so a stand-in rolls here. The audit checks the dice and the seed.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from scorelog.domain.game import Context
from scorelog.domain.messages import Event
from scorelog.domain.players import as_named
from scorelog.domain.yahtzee import messages
from scorelog.domain.yahtzee.decisions import decide, open_game
from scorelog.domain.yahtzee.fair import commitment_to
from scorelog.domain.yahtzee.table import Table

_STAND_IN = "00" * 32


def redo(table: Table, made: Sequence[Any]) -> Sequence[Event]:
    event = made[0]
    if isinstance(event, messages.YahtzeeOpened):
        return [_opened_again(event)]
    if table.opened.commitment:
        stand_in = {"commitment": commitment_to(_STAND_IN)}
        table = table._replace(opened=table.opened.model_copy(update=stand_in))
    first, *rest = decide(table, _command_for(table, event), Context.recalling(sealed=_STAND_IN))
    if isinstance(event, messages.FairDiceRolled) and _could_fall(event):
        first = first.model_copy(update={"dice": event.dice})
    revealed = rest and isinstance(made[-1], messages.SeedRevealed)
    return [first, *(made[-1:] if revealed else rest)]


def _opened_again(opened: messages.YahtzeeOpened) -> Event:
    options = opened.model_dump(include={"dice", "joker", "computers"})
    opening = messages.OpenYahtzee(players=list(map(as_named, opened.players)), **options)
    again = open_game(opening, Context.recalling(opened.players))
    commitment = again.commitment and (opened.commitment or again.commitment)
    return again.model_copy(update={"commitment": commitment, "sealed": None})


def _command_for(table: Table, event: Event) -> messages.YahtzeeCommand:
    computer = table.computer_to_move
    match event:
        case messages.RealDiceRolled():
            return messages.RollYahtzeeDice(keep=event.keep, dice=event.dice)
        case messages.FairDiceRolled():
            roll = messages.ComputerRolls if computer else messages.RollYahtzeeDice
            return roll(keep=event.keep, salt=event.salt)
        case messages.BoxScored():
            return (messages.ComputerScores if computer else messages.ScoreBox)(box=event.box)
    return messages.GiveUp(seat=getattr(event, "seat", None) and table.seat)


def _could_fall(roll: messages.FairDiceRolled) -> bool:
    messages.RollYahtzeeDice(dice=roll.dice)
    return not Counter(roll.keep) - Counter(roll.dice)
