"""A plug-in with one of every part: a coin that is tossed until it has shown heads three times."""

import re
from typing import Annotated, Literal

from typer import Option, Typer

from scorelog.plugins import (
    Command,
    Computer,
    Event,
    Game,
    Layout,
    LineForm,
    ListForm,
    LongJob,
    Malformed,
    Opened,
    Opening,
    Plugin,
    Projection,
    Refused,
    Session,
    Standing,
    Value,
    View,
    show_game,
    with_session,
)


class OpenCoin(Opening):
    kind: Literal["coin"] = "coin"
    by_computer: bool = False


class Toss(Command):
    type: Literal["toss"] = "toss"
    heads: bool = True


class CoinOpened(Opened):
    by_computer: bool


class CoinFell(Event):
    heads: bool


class CoinView(View):
    heads: int


def decide(state, toss, context):
    if state[0] == 3:
        raise Refused("It has shown heads three times.", code="coin_done", heads=3)
    return [CoinFell(heads=toss.heads)]


COIN = Game(
    opening=OpenCoin,
    opened=CoinOpened,
    commands=Toss,
    events=CoinFell,
    state=tuple[int, bool],
    open=lambda opening, context: CoinOpened(**opening.model_dump()),
    initial=lambda opened: (0, opened.by_computer),
    decide=decide,
    evolve=lambda state, event: (state[0] + event.heads, state[1]),
    view=lambda state: CoinView(summary=f"{state[0]} heads", heads=state[0]),
    standing=lambda state: Standing(state[0] == 3, computer_to_move=state[1] and state[0] < 3),
)
SIXES = Projection(
    name="sixes",
    kinds=["dice"],
    revision=1,
    contribute=lambda game: {"all": sum(roll.dice.count(6) for roll in game.events[1:])},
    initial=0,
    evolve=lambda total, part: total + part,
)


class Divide(Value):
    type: Literal["divide"] = "divide"
    by: int


class TossOptions(Value):
    heads_is: str | None = None


def tosses(options):
    heads = options.heads_is or "H"

    def read(words):
        if words not in ([heads], ["T"]):
            raise Malformed(f"A toss is {heads} or T.", code="not_a_toss")
        return Toss(heads=words != ["T"]), words[0]

    return ListForm(OpenCoin(), None, read, re.compile("[HT]"))


def import_flags(session: Session, heads_is: Annotated[str | None, Option()] = None):
    return {"heads_is": heads_is}


commands = Typer(name="coin")


@commands.command()
@with_session
def toss(session: Session, game: str):
    session.show(session.client.submit(game, {"type": "toss"}), show_game)


PLUGIN = Plugin(
    games=[COIN],
    projections=[SIXES],
    routes=["tests.support.coin_routes:router"],
    jobs=[LongJob(request=Divide, run=lambda job, work: 12 // job.by if job.by >= 0 else 1j)],
    computers=[Computer(kind="coin", move=lambda state, backend: Toss())],
    forms=[LineForm(description="tosses", options=TossOptions, prepare=tosses)],
    import_flags=[import_flags],
    commands=[commands],
    layouts=[Layout(kind="coin", show=lambda state: print("O" * state["heads"]))],
)
