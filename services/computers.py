"""The computer's seat at Yahtzee. Like a fold job, its job is only a wake-up."""

from contextlib import suppress

from pydantic_core import from_json

from scorelog.domain.errors import ScorelogError
from scorelog.services import requests
from scorelog.services.backend import Backend
from scorelog.services.projections.documents import COMPUTER_TO_MOVE
from scorelog.services.queues import JOBS
from scorelog.services.writer import Writer

WOKEN = "scorelog:computers-woken"


def wake_computers(backend: Backend) -> None:
    waiting = backend.projections.sizes([COMPUTER_TO_MOVE]) != [0]
    if waiting and backend.redis.set(WOKEN, 1, nx=True, ex=3):
        backend.queues.commands.enqueue(f"{JOBS}.move_computers", result_ttl=0, failure_ttl=600)


def play_computers_turns(backend: Backend, writer: Writer) -> None:
    from scorelog.domain.yahtzee.coach import best_move

    backend.redis.delete(WOKEN)
    views, _ = backend.projections.page(COMPUTER_TO_MOVE, None, limit=100)
    for view in views:
        # The strategy is not solved yet, or another worker moved first. The sweeper asks again.
        with suppress(ScorelogError):
            game = writer.latest(from_json(view.document)["id"])
            while game.state.computer_to_move:
                move = best_move(backend.strategies.get(game.state.opened.joker), game.state)
                request = requests.to_move(game.stream, move, game.version)
                game = writer.write(request).checkpoint or writer.latest(game.stream)
