"""The kinds of game. A new game is a folder and a line here."""

from typing import Any

from scorelog.domain import dice, poker, tennis, yahtzee
from scorelog.domain.game import Game
from scorelog.domain.messages import Opening, parse_tagged
from scorelog.domain.registration import PLAYER

_GAMES: list[Game[Any]] = [
    tennis.GAME,
    poker.GAME,
    dice.GAME,
    yahtzee.GAME,
]

GAMES = {game.kind: game for game in _GAMES}
STREAM_KINDS = {**GAMES, PLAYER.kind: PLAYER}


def parse_opening(data: object) -> Opening:
    openings = {kind: game.opening for kind, game in GAMES.items()}
    return parse_tagged(openings, data, "kind", "game")
