"""Views come in generations: one is served while a replay builds the next beside it."""

import secrets
from contextlib import suppress
from typing import Any

from more_itertools import chunked
from redis import Redis, ResponseError

from scorelog.services.base.connection import load_script
from scorelog.services.base.keys import RESTATEMENTS
from scorelog.services.base.pacing import wait_until

PREFIX = "scorelog:view:"
SERVED = PREFIX + "served"
BUILDING = PREFIX + "building"
PAUSED = PREFIX + "paused"
REPLAY_ASKED = PREFIX + "replay-asked"

# A killed replay lets go of the next generation, and of the pause, after these times.
LEASE_MS = 10_000
PAUSE_MS = 2_000

# Raise it when this package changes what it stores. Each game's own revision is recorded with
# its views. Stores exist whose number has those revisions added in, so this one is far above them.
REVISION = 102


class Generation(str):
    """One complete set of views, named `<revision>-<random>`."""

    @classmethod
    def new(cls) -> "Generation":
        return cls(f"{REVISION}-{secrets.token_hex(3)}")

    @classmethod
    def named(cls, pointer: bytes | None) -> "Generation":
        """Read a pointer. A deleted one counts as the oldest revision, so that a replay follows."""
        return cls((pointer or b"0-none").decode())

    @property
    def revision(self) -> int:
        return int(self.partition("-")[0])

    def key(self, kind: str, name: str = "") -> str:
        return f"{PREFIX}{self}:{kind}:{name}"


class Generations:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._switch = load_script(redis, __package__, "switch.lua")

    def begin(self) -> None:
        """Serve an empty generation, since a new store has nothing to replay."""
        self._redis.set(SERVED, Generation.new(), nx=True)

    def served(self) -> Generation:
        return Generation.named(self._redis.get(SERVED))

    def building(self) -> Generation | None:
        pointer = self._redis.get(BUILDING)
        return Generation.named(pointer) if pointer else None

    def claim(self) -> Generation | None:
        """A new generation to build, unless another is being built."""
        generation = Generation.new()
        if not self._redis.set(BUILDING, generation, nx=True, px=LEASE_MS):
            return None
        self._redis.delete(REPLAY_ASKED)
        return generation

    def renew(self, generation: Generation) -> bool:
        return self._step("renew", generation, LEASE_MS)

    def pause(self, generation: Generation) -> bool:
        """Hold folds into the served generation, so that `generation` can draw level."""
        return self._step("pause", generation, PAUSE_MS)

    def switch(self, generation: Generation, restates: bool = False) -> bool:
        """Serve `generation`, provided that its pause still holds.

        It `restates` if it shows any game otherwise than the served one does.
        """
        return self._step("restate" if restates else "switch", generation, 0)

    def release(self, generation: Generation) -> None:
        self._step("release", generation, 0)

    def share_out(self, generation: Generation, streams: list[str]) -> None:
        if streams:
            self._redis.rpush(generation.key("todo"), *streams)

    def take_share(self, generation: Generation, most: int) -> tuple[list[str], int]:
        """Streams that no other worker has taken, and how many are left after them."""
        self._give_way_to_a_rewrite()
        key = generation.key("todo")
        taken, left = self._redis.pipeline().lpop(key, most).llen(key).execute()
        return [stream.decode() for stream in taken or ()], left

    def drop_unused(self) -> None:
        for batch in chunked(self._redis.scan_iter(PREFIX + "*:*", count=5_000), 2_000):
            # Read after the keys, so that a generation born meanwhile is seen to be in use.
            used = {Generation.named(pointer) for pointer in self._redis.mget(SERVED, BUILDING)}
            if unused := [key for key in batch if key.split(b":")[2].decode() not in used]:
                self._give_way_to_a_rewrite()
                self._redis.unlink(*unused)

    def _give_way_to_a_rewrite(self) -> None:
        """Wait a while if Redis rewrites its files, since it then copies each page that changes."""
        with suppress(ResponseError):  # Its user may not be allowed to ask.
            wait_until(
                lambda: not self._redis.info("persistence").get("aof_rewrite_in_progress"), 1
            )

    def _step(self, step: str, generation: Generation, milliseconds: int) -> bool:
        keys = [SERVED, BUILDING, PAUSED, RESTATEMENTS]
        return bool(self._switch(keys, [step, generation, milliseconds]))
