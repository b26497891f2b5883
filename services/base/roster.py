"""Which processes are at work on this store, and what their plug-ins bring.

Where they differ, the newest revision that a live worker has is the one that counts, and the
other workers leave that game or projection alone. So no process undoes another's work.

A process signs in for a while ahead, so that an idle store is seldom written to. Whoever starts,
sees an append or sees a difference calls the roll, and all must then sign in again at once.
"""

import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
from redis import Redis, RedisError

from scorelog.services.base import keys
from scorelog.services.base.background import BEAT_SECONDS, beating
from scorelog.services.base.plugins import Plugins

KEY = "scorelog:roster"
SILENT_SECONDS = 3 * BEAT_SECONDS
AHEAD_SECONDS = 60

Role = Literal["API", "worker"]


class Edition(NamedTuple):
    """The code that makes a projection's values. Of two, the greater is the newer."""

    revision: int
    kinds: int
    games: tuple[tuple[str, int], ...]
    """The kinds of game that it reads, each with its revision."""


class Process(BaseModel):
    id: str = ""
    role: Role
    host: str
    pid: int
    plugins: list[str]
    games: dict[str, int]
    projections: dict[str, Edition]
    signs_with: str | None = None
    """The name and id of an API process's key."""

    def brings(self) -> set[str]:
        return {
            *(f"the plug-in {name}" for name in self.plugins),
            *(f"the game {kind} (revision {revision})" for kind, revision in self.games.items()),
            *(f"the projection {n} (revision {e.revision})" for n, e in self.projections.items()),
        }


class Roster:
    def __init__(self, redis: Redis, plugins: Plugins) -> None:
        self._redis: Any = redis
        self._plugins = plugins

    @cached_property
    def me(self) -> Process:
        games = {kind: game.revision for kind, game in sorted(self._plugins.kinds.items())}
        editions = {}
        for name, projection in self._plugins.projections.items():
            read = [(k, games[k]) for k in sorted(self._plugins.games) if projection.reads(k)]
            editions[name] = Edition(projection.revision, len(read), tuple(read))
        return Process(
            role="worker",
            host=socket.gethostname(),
            pid=os.getpid(),
            plugins=list(self._plugins.by_name),
            games=games,
            projections=editions,
        )

    @contextmanager
    def present(self, role: Role, signs_with: str | None = None) -> Iterator[None]:
        """List this process for as long as the block runs. A killed one is soon dropped."""
        entry = self.me.model_copy(
            update={"id": secrets.token_hex(4), "role": role, "signs_with": signs_with}
        ).model_dump_json()

        appends = None

        def beat() -> None:
            nonlocal appends
            reading = self._redis.pipeline(transaction=False).time().xlen(keys.FEED)
            (now, _), length, entries = reading.zrange(KEY, 0, -1, withscores=True).execute()
            others = dict(entries)
            is_due = others.pop(entry.encode(), 0) <= now
            writing = self._redis.pipeline().zremrangebyscore(KEY, 0, now - SILENT_SECONDS - 1)
            if others and (length != appends or self.differences()):
                writing.zadd(KEY, dict.fromkeys(others, now), xx=True, lt=True)
            if is_due:
                writing.zadd(KEY, {entry: now + AHEAD_SECONDS})
            writing.execute()
            appends = length

        with suppress(RedisError):
            beat()
        try:
            with beating(beat):
                yield
        finally:
            with suppress(RedisError):
                self._redis.zrem(KEY, entry)

    def clear(self) -> None:
        """Forget every process, when Redis has only just started and none can be left."""
        self._redis.delete(KEY, *self._redis.scan_iter("rq:worker*", count=5_000))

    def processes(self) -> list[Process]:
        pipeline = self._redis.pipeline(transaction=False)
        (now, _), entries = pipeline.time().zrange(KEY, 0, -1, withscores=True).execute()
        alive = (entry for entry, heard in entries if now - heard <= SILENT_SECONDS)
        return list(map(Process.model_validate_json, alive))

    def newest_games(self) -> dict[str, int]:
        """The newest revision of each kind of game that this process or a live worker has."""
        return dict(sorted(pair for process in self._able() for pair in process.games.items()))

    def newest_projections(self) -> dict[str, Edition]:
        return dict(sorted(pair for one in self._able() for pair in one.projections.items()))

    def kinds_left_to_others(self) -> set[str]:
        """The kinds of game that this process must leave to another."""
        return {kind for kind, _ in self.newest_games().items() - self.me.games.items()}

    def different_keys(self) -> list[str]:
        used = sorted({process.signs_with for process in self.processes() if process.signs_with})
        advice = "Give them one with --signing-key."
        warning = f"API processes sign with different keys: {', '.join(used)}. {advice}"
        return [warning] if len(used) > 1 else []

    def differences(self) -> list[str]:
        """Warn of processes whose plug-ins or signing keys differ."""
        processes = sorted(self.processes(), key=lambda one: (one.role, one.host, one.pid))
        everything = {part for process in processes for part in process.brings()}
        return self.different_keys() + [
            f"Processes have different plug-ins: the {process.role} with pid {process.pid} "
            f"on {process.host} lacks {', '.join(sorted(lacking))}."
            for process in processes
            if (lacking := everything - process.brings())
        ]

    def _able(self) -> list[Process]:
        return [self.me, *(process for process in self.processes() if process.role == "worker")]
