"""Openings and commands of the built-in games, for given, when, then."""

from scorelog.domain import testing
from scorelog.services.base.plugins import INSTALLED

GAMES = INSTALLED.games
UNDO, VOID = {"type": "undo"}, {"type": "void"}


def given(opening, *commands, **options):
    return testing.given(GAMES[opening["kind"]], opening, *commands, **options)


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


def result(score, **more):
    return {"type": "result", "score": score, **more}


def rename(old, new):
    return {"type": "rename", "from": old, "to": new}


def night(**options):
    return {"kind": "ledger", "currency": "EUR", **options}


def buy_in(player, amount="20"):
    return {"type": "buy_in", "player": player, "amount": amount}


def cash_out(player, amount):
    return {"type": "cash_out", "player": player, "amount": amount}


def played(**cashed):
    """Each buys in for 20, and cashes out so much."""
    return [*map(buy_in, cashed), *(cash_out(name, str(it)) for name, it in cashed.items())]


CLOSE = {"type": "close"}
