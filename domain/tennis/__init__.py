"""Tennis, from a single game to a five-set doubles match."""

from scorelog.domain.game import Game
from scorelog.domain.tennis import decisions, match, redoing, view
from scorelog.domain.tennis.commands import OpenMatch, TennisCommand
from scorelog.domain.tennis.events import MatchOpened, TennisEvent
from scorelog.domain.tennis.swapping import swap_sides

GAME = Game(
    opening=OpenMatch,
    opened=MatchOpened,
    commands=TennisCommand,
    events=TennisEvent,
    state=match.Match,
    open=decisions.open_match,
    initial=match.initial,
    decide=decisions.decide,
    evolve=match.evolve,
    view=view.view,
    standing=view.standing,
    redo=redoing.redo,
    revision=4,
    swap_sides=swap_sides,
)
