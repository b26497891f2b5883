"""The shaker as a game: it takes rolls for ever and shows the latest."""

from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from scorelog.domain.dice.outcomes import FACES, Dice, FiveDice, outcomes
from scorelog.domain.game import Context, Game, Standing
from scorelog.domain.messages import Command, Event, Opened, Opening, View


class OpenShaker(Opening):
    kind: Literal["dice"] = "dice"


class RollDice(Command):
    type: Literal["roll"] = "roll"
    dice: FiveDice | None = Field(default=None, description="Real dice. Leave out to have a roll.")


class ShakerOpened(Opened):
    pass


class DiceRolled(Event):
    dice: Dice


class Shaker(NamedTuple):
    dice: Dice = ()
    rolls: int = 0


class ShakerView(View):
    dice: Dice
    rolls: int
    outcomes: dict[str, int]


def shake(random: Random) -> Dice:
    return tuple(random.choice(FACES) for _ in range(5))


def decide(shaker: Shaker, command: RollDice, context: Context) -> list[DiceRolled]:
    return [DiceRolled(dice=command.dice or shake(context.random))]


def redo(shaker: Shaker, events: Sequence[ShakerOpened | DiceRolled]) -> Sequence[Event]:
    if isinstance(event := events[0], ShakerOpened):
        return [event]
    return decide(shaker, RollDice(dice=event.dice), Context.recalling())


def evolve(shaker: Shaker, event: DiceRolled) -> Shaker:
    return Shaker(event.dice, shaker.rolls + 1)


def view(shaker: Shaker) -> ShakerView:
    dice, rolls = shaker
    if not rolls:
        nothing = dict.fromkeys(outcomes([1] * 5), 0)
        return ShakerView(summary="No roll yet", dice=dice, rolls=rolls, outcomes=nothing)
    summary = f"Roll {rolls}: {' '.join(map(str, dice))}"
    return ShakerView(summary=summary, dice=dice, rolls=rolls, outcomes=outcomes(dice))


GAME = Game(
    opening=OpenShaker,
    opened=ShakerOpened,
    commands=RollDice,
    events=DiceRolled,
    state=Shaker,
    open=lambda opening, context: ShakerOpened(kind=opening.kind),
    initial=lambda opened: Shaker(),
    decide=decide,
    evolve=evolve,
    view=view,
    standing=lambda shaker: Standing(casual=True),
    redo=redo,
    revision=2,
)
