"""A plug-in's game of two sides: the first to two legs wins."""

from typing import Literal, NamedTuple

from scorelog.plugins import (
    Command,
    Event,
    Game,
    Name,
    Opened,
    Opening,
    Player,
    Plugin,
    Standing,
    View,
)


class OpenLegs(Opening):
    kind: Literal["legs"] = "legs"
    players: tuple[Name, Name]


class WinLeg(Command):
    type: Literal["leg"] = "leg"
    winner: Literal[1, 2]


class LegsOpened(Opened):
    players: tuple[Player, Player]


class LegWon(Event):
    winner: int


class Legs(NamedTuple):
    players: tuple[Player, Player]
    won: tuple[int, int] = (0, 0)


def plugin(counts_from_the_start):
    def standing(legs):
        if 2 not in legs.won:
            return Standing(
                players=legs.players, scores={"legs": legs.won} if counts_from_the_start else {}
            )
        winner = legs.won.index(2)
        won, lost = [legs.players[winner]], [legs.players[1 - winner]]
        return Standing(True, legs.players, won, lost, scores={"legs": legs.won})

    game = Game(
        opening=OpenLegs,
        opened=LegsOpened,
        commands=WinLeg,
        events=LegWon,
        state=Legs,
        open=lambda it, context: LegsOpened(kind="legs", players=map(context.player, it.players)),
        initial=lambda opened: Legs(opened.players),
        decide=lambda legs, command, context: [LegWon(winner=command.winner)],
        evolve=lambda legs, it: legs._replace(
            won=tuple(n + (it.winner == side) for side, n in enumerate(legs.won, 1))
        ),
        view=lambda legs: View(summary="{}-{}".format(*legs.won)),
        standing=standing,
    )
    return Plugin(games=[game])
