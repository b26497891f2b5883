"""Where a projection across games is kept: its checkpoint, its parts and its values.

It has two slots of the same keys. One is served, and a rebuild fills the other and renames it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError
from redis import Redis

from scorelog.domain.messages import Value
from scorelog.domain.projection import Folded
from scorelog.services.jobs.roster import Edition
from scorelog.services.store.keys import FEED

PREFIX = "scorelog:projection:"
_KEYS = ("head", "games", "parts", "values", "shown", "keys")

SlotName = Literal["served", "building"]


class Head(Value):
    """A slot's checkpoint."""

    edition: Edition
    began_at: str
    """The feed's last cursor when the slot was begun. Up to there, only openings matter."""
    cursor: str = "0-0"
    taken: int = 0
    """How many of the feed's entries lie at or before the cursor."""
    stuck: str | None = None
    stuck_on: str | None = None
    """The game at fault."""


class Heads(NamedTuple):
    served: Head | None
    building: Head | None
    keys: int
    """How many keys are served."""
    appends: int
    """How many entries the feed has."""


class Part(NamedTuple):
    """One game's contribution under one key. A key's parts sort in order of play."""

    key: str
    order: str
    game: str
    json: str

    def packed(self) -> str:
        return "\t".join((json.dumps(self.key), *self[1:]))

    @classmethod
    def unpacked(cls, packed: bytes) -> "Part":
        key, *rest = packed.decode().split("\t")
        return cls(json.loads(key), *rest)


class Entry(NamedTuple):
    """All that is stored under one key."""

    parts: list[Part]
    folded: Folded | None


class Slot:
    def __init__(self, redis: Redis, projection: str, name: SlotName) -> None:
        self._redis: Any = redis
        self.projection, self.name = projection, name
        self.all_keys = [f"{PREFIX}{projection}:{name}:{key}" for key in _KEYS]
        self._head, self._games, self._parts, self._values, self._shown, self._keys = self.all_keys

    def head(self) -> Head | None:
        return _head(self._redis.get(self._head))

    def begin(self, head: Head) -> None:
        self._redis.pipeline().unlink(*self.all_keys).set(
            self._head, head.model_dump_json()
        ).execute()

    def drop(self) -> None:
        self._redis.unlink(*self.all_keys)

    def shown(self, key: str) -> bytes | None:
        found: bytes | None = self._redis.hget(self._shown, key)
        return found

    def keys(self, after: str | None, most: int) -> list[str]:
        found = self._redis.zrangebylex(self._keys, f"({after}" if after else "-", "+", 0, most)
        return [key.decode() for key in found]

    def page(self, cursor: str | None, limit: int) -> tuple[list[tuple[str, bytes]], str | None]:
        """Return keys in order with what is served for them, and the cursor for any more."""
        keys = self.keys(cursor, limit + 1)
        shown = self._redis.hmget(self._shown, keys[:limit]) if keys else []
        items = [(key, value) for key, value in zip(keys, shown, strict=False) if value]
        return items, keys[limit - 1] if len(keys) > limit else None

    def parts_by_game(self, games: Sequence[str]) -> dict[str, set[Part]]:
        found = self._redis.hmget(self._games, games) if games else []
        return {
            game: set(map(Part.unpacked, (packed or b"").splitlines()))
            for game, packed in zip(games, found, strict=True)
        }

    def entries(self, keys: Sequence[str], *, last_part_only: bool = False) -> dict[str, Entry]:
        """Read all of them at one moment."""
        with self._redis.pipeline() as pipeline:
            for key in keys:
                prefix = json.dumps(key).encode()
                top, bottom = b"(" + prefix + b"\xff", b"[" + prefix
                pipeline.zrevrangebylex(self._parts, top, bottom, 0, 1 if last_part_only else -1)
                pipeline.hget(self._values, key).hget(self._shown, key)
            replies = iter(pipeline.execute())
        return {
            key: Entry(
                [Part.unpacked(part) for part in reversed(parts)],
                Folded((value or shown).decode(), shown.decode()) if shown else None,
            )
            for key, parts, value, shown in zip(keys, replies, replies, replies, strict=True)
        }

    @contextmanager
    def watching(self, *others: "Slot") -> Iterator[Any]:
        """Yield a transaction that raises `WatchError` if the head moves before it is executed."""
        with self._redis.pipeline() as transaction:
            transaction.watch(*(slot._head for slot in (self, *others)))
            transaction.multi()
            yield transaction

    def commit(
        self,
        transaction: Any,
        head: Head,
        changes: Sequence["Change"] = (),
        values: Mapping[str, Folded | None] = {},
    ) -> None:
        """Write the checkpoint together with the parts and values that it stands for."""
        packed = {game: [part.packed() for part in new] for game, _, new in changes}
        if gone := [part.packed() for _, old, new in changes for part in old - new]:
            transaction.zrem(self._parts, *gone)
        if parts := [part for of_game in packed.values() for part in of_game]:
            transaction.zadd(self._parts, dict.fromkeys(parts, 0))
            transaction.hset(self._games, mapping={g: "\n".join(p) for g, p in packed.items() if p})
        if emptied := [game for game, of_game in packed.items() if not of_game]:
            transaction.hdel(self._games, *emptied)
        if kept := {key: folded for key, folded in values.items() if folded}:
            # Most values are served as they are, and are then stored only once.
            apart = {key: "" if value == shown else value for key, (value, shown) in kept.items()}
            transaction.hset(self._values, mapping=apart).zadd(self._keys, dict.fromkeys(kept, 0))
            transaction.hset(self._shown, mapping={key: kept[key].shown for key in kept})
        if dropped := values.keys() - kept.keys():
            transaction.hdel(self._values, *dropped).hdel(self._shown, *dropped)
            transaction.zrem(self._keys, *dropped)
        transaction.set(self._head, head.model_dump_json()).execute()

    def replace(self, transaction: Any, other: "Slot") -> None:
        """Take the place of `other` in one step."""
        transaction.unlink(*other.all_keys)
        for own, theirs in zip(self.all_keys, other.all_keys, strict=True):
            if self._redis.exists(own):
                transaction.rename(own, theirs)
        transaction.execute()


class Change(NamedTuple):
    """A game's parts, before and after."""

    game: str
    old: set[Part]
    new: set[Part]


def heads_of(redis: Any, projections: Sequence[str]) -> dict[str, Heads]:
    """Read where these projections stand, all at one moment."""
    with redis.pipeline() as pipeline:
        for name in projections:
            served, building = Slot(redis, name, "served"), Slot(redis, name, "building")
            pipeline.get(served._head).get(building._head).zcard(served._keys)
        *found, appends = pipeline.xlen(FEED).execute()
    replies = iter(found)
    return {
        name: Heads(_head(served), _head(building), keys, appends)
        for name, served, building, keys in zip(projections, replies, replies, replies, strict=True)
    }


def stored_projections(redis: Redis) -> set[str]:
    heads = redis.scan_iter(f"{PREFIX}*:head", count=5_000)
    return {key.decode().removeprefix(PREFIX).partition(":")[0] for key in heads}


def _head(stored: bytes | None) -> Head | None:
    """A damaged head counts as a missing one, so that a rebuild follows."""
    try:
        return Head.model_validate_json(stored) if stored else None
    except ValidationError:
        return None
