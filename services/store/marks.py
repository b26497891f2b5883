"""What the event store tells the workers: which streams to fold, and when to start afresh."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

from redis import Redis

from scorelog.services.base import keys


class Marks:
    """The streams whose views lag, and the count of restatements. Both are always in Redis.

    An append sets its stream's mark, and the commit of a view that has caught up clears it.
    """

    def __init__(self, redis: Redis, wake: Callable[[], None]) -> None:
        self._redis: Any = redis
        self.wake = wake

    def unfolded(self, most: int) -> list[str]:
        """Return some marked streams, at random, so that two workers seldom pick the same."""
        return [name.decode() for name in self._redis.srandmember(keys.UNFOLDED, most)]

    def all_unfolded(self) -> set[str]:
        return {name.decode() for name in self._redis.smembers(keys.UNFOLDED)}

    def still_unfolded(self, streams: Sequence[str]) -> list[str]:
        marks = self._redis.smismember(keys.UNFOLDED, streams) if streams else []
        return list(compress(streams, marks))

    def count_unfolded(self) -> int:
        return int(self._redis.scard(keys.UNFOLDED))

    def ask_for_fold(self, stream: str, *more: str) -> None:
        if self._redis.sadd(keys.UNFOLDED, stream, *more):
            self.wake()

    def cancel_fold(self, stream: str) -> None:
        self._redis.srem(keys.UNFOLDED, stream)

    def restate(self) -> None:
        """Say that some stream's state has changed with no new event.

        Projections across games are then rebuilt, and processes forget the states that they knew.
        """
        self._redis.incr(keys.RESTATEMENTS)

    def count_restatements(self) -> int:
        return int(self._redis.get(keys.RESTATEMENTS) or 0)
