"""A plug-in that can be broken and mended: a duel, which the first to three hits wins.

`DUEL_REVISION` sets its revision. While the file that `DUEL_BROKEN` names exists at a process's
start, that process cannot fold a lucky hit.
"""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from scorelog.plugins import (
    Command,
    Event,
    Game,
    Opened,
    Opening,
    Player,
    Plugin,
    Projection,
    Standing,
    View,
)


class OpenDuel(Opening):
    kind: Literal["duel"] = "duel"


class Hit(Command):
    type: Literal["hit"] = "hit"
    lucky: bool = False


class Wait(Command):
    type: Literal["wait"] = "wait"


class DuelOpened(Opened):
    pass


class HitLanded(Event):
    lucky: bool


class Duel(NamedTuple):
    players: tuple[Player, Player] = (Player(name="Ann"), Player(name="Bea"))
    hits: int = 0


def standing(duel):
    ann, bea = duel.players
    return Standing(True, duel.players, [ann], [bea]) if duel.hits >= 3 else Standing()


HITS = Projection(
    name="hits",
    kinds=["duel"],
    contribute=lambda game: {"all": game.state.hits},
    initial=0,
    evolve=lambda total, part: total + part,
)


def plugin(revision=1, broken=False, worth=1):
    def evolve(duel, hit):
        if broken and hit.lucky:
            raise ZeroDivisionError("no luck")
        return duel._replace(hits=duel.hits + worth)

    game = Game(
        opening=OpenDuel,
        opened=DuelOpened,
        commands=Hit | Wait,
        events=HitLanded,
        state=Duel,
        open=lambda opening, context: DuelOpened(kind="duel"),
        initial=lambda opened: Duel(),
        decide=lambda duel, c, context: [HitLanded(lucky=c.lucky)] if type(c) is Hit else [],
        evolve=evolve,
        view=lambda duel: View(summary=f"{duel.hits} hits"),
        standing=standing,
        revision=revision,
    )
    return Plugin(games=[game], projections=[HITS])


HIT, LUCKY, WAIT = {"type": "hit"}, {"type": "hit", "lucky": True}, {"type": "wait"}
PLUGIN = plugin(
    int(os.environ.get("DUEL_REVISION", 1)), Path(os.environ.get("DUEL_BROKEN", "/none")).exists()
)
