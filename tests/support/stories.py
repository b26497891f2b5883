"""Given, when, then, for any kind of game, with no store."""

from random import Random

import pytest

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.game import Context, Fact
from scorelog.domain.history import History
from scorelog.domain.players import Player
from scorelog.domain.registry import GAMES, parse_opening

UNDO = {"type": "undo"}


class Story:
    def __init__(self, opening, players=(), seed=0):
        known = {player.id: player for player in players}
        self.context = Context(
            Random(seed), lambda name: known.get(name, Player(name=name)), lambda: opened.sealed
        )
        parsed = parse_opening(opening)
        self.game = GAMES[parsed.kind]
        opened = self.game.open(parsed, self.context)
        self.history = History.begin(self.game, opened)
        self.facts = [Fact(1, 1, opened)]

    def when(self, *commands):
        """Each command, or list of them, is a request of its own."""
        for request in commands:
            parsed = self.game.parse_commands(request if isinstance(request, list) else [request])
            self.facts += self.history.execute(parsed, self.context)
        return self

    @property
    def state(self):
        return self.history.state

    @property
    def view(self):
        return self.game.view(self.state).model_dump(mode="json")

    @property
    def standing(self):
        return self.game.standing(self.state)

    def then(self, **expected):
        view = self.view
        assert {name: view[name] for name in expected} == expected
        return self

    def refuses(self, command, because):
        before = self.view
        with pytest.raises((Malformed, Refused), match=because):
            self.when(command)
        assert self.view == before
        return self


def given(opening, *commands, **options):
    return Story(opening, **options).when(*commands)


def match(format="SET3-S:6/TB7", **options):
    return {"kind": "tennis", "players": ["Ann", "Bea"], "format": format, **options}


def doubles(format="SET3-S:6/TB7", **options):
    return match(format, players=[["Ann", "Amy"], ["Bea", "Bo"]], **options)


def point(winner, how=None):
    return {"type": "point", "winner": winner, "how": how}


def points(winners):
    return [point(int(winner)) for winner in winners]


def games(winners):
    """Each won to love."""
    return points("".join(winner * 4 for winner in winners))


SIX_ALL = games("12" * 6)


def real_dice(joker="forced", players=("Ann",)):
    return {"kind": "yahtzee", "players": players, "dice": "manual", "joker": joker}


def roll(dice):
    return {"type": "roll", "dice": [int(die) for die in dice]}


def score(box):
    return {"type": "score", "box": box}


def turn(dice, box):
    return [roll(dice), score(box)]
