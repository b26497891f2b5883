"""Computer players. Like a fold job, their job is only a wake-up."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any

from redis import RedisError

from scorelog.domain.errors import Crashed, ScorelogError, Unavailable
from scorelog.domain.messages import Command
from scorelog.services.backend import Backend
from scorelog.services.base.plugins import Plugins, unique
from scorelog.services.commands import requests
from scorelog.services.commands.writer import Writer
from scorelog.services.projections.views.lists import computer_list

TROUBLES = "scorelog:computer-troubles"

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Computer:
    """A computer player, for the games of one kind whose `Standing` says `computer_to_move`."""

    kind: str
    move: Callable[[Any, Backend], Command]
    """From the game's state to the next command. It raises `Unavailable` to be asked later."""


@cache
def computers_of(plugins: Plugins) -> dict[str, Computer]:
    computers = plugins.parts("computers", Computer)
    return unique("computer player", computers, lambda computer: [computer.kind])


def wake_computers(backend: Backend) -> None:
    if _kinds_waiting(backend):
        backend.queues.computers.send()


def play_computers_turns(backend: Backend, writer: Writer) -> None:
    backend.queues.computers.allow_another()
    views, known, troubles = backend.projections, troubles_of_computers(backend), []
    for kind in _kinds_waiting(backend):
        for stream in views.members(views.generations.served(), computer_list(kind), most=100):
            try:
                _play(backend, writer, computers_of(backend.plugins)[kind], stream)
            # One game's trouble must hold up no other. The sweeper asks again in a second.
            except Exception as error:
                if not _passes(error):
                    troubles.append(f'The computer cannot move in "{stream}": {error!r:.300}')
                    if troubles[-1] not in known:
                        log.exception(troubles[-1])
    if troubles or known:
        backend.redis.set(TROUBLES, json.dumps(troubles), ex=5)


def troubles_of_computers(backend: Backend) -> list[str]:
    """Return why computers failed to move the last time that they tried."""
    redis: Any = backend.redis
    return list(json.loads(redis.get(TROUBLES) or "[]"))


def _kinds_waiting(backend: Backend) -> list[str]:
    kinds = list(computers_of(backend.plugins))
    return list(compress(kinds, backend.projections.sizes(list(map(computer_list, kinds)))))


def _play(backend: Backend, writer: Writer, computer: Computer, stream: str) -> None:
    at = writer.latest(stream)
    while at.game.standing(at.state).computer_to_move:
        request = requests.to_move(stream, computer.move(at.state, backend), at.version)
        written = writer.write(request)
        if written.version == at.version:
            raise Crashed("Its move changes nothing, so it would move for ever.")
        at = written.checkpoint or writer.latest(stream)


def _passes(error: Exception) -> bool:
    """Whether the computer is only not ready, or another worker has moved first."""
    conflict = isinstance(error, ScorelogError) and error.code == "version_conflict"
    return conflict or isinstance(error, Unavailable | RedisError)
