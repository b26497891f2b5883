"""Where a projection across games is kept: its checkpoint, its parts and its values.

It has two slots of the same keys. One is served, and a rebuild fills the other and renames it.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError
from redis import Redis

from scorelog.domain.messages import Value
from scorelog.domain.players import name_key
from scorelog.domain.projection import Folded, as_served
from scorelog.services.base.keys import RESTATEMENTS
from scorelog.services.base.roster import Edition
from scorelog.services.projections.across.sources import Sources

PREFIX = "scorelog:projection:"
_KEYS = ("head", "games", "parts", "values", "shown", "keys", "waypoints", "stuck")

SlotName = Literal["served", "building"]
SLOTS: tuple[SlotName, ...] = ("served", "building")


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
    restatements: int | None = None
    """How many the store had when the slot was begun. After one more it must be begun again."""


class Heads(NamedTuple):
    served: Head | None
    building: Head | None
    keys: int
    """How many keys are served."""
    appends: int
    """How many entries the feed has."""
    restatements: int = 0
    stuck_games: int = 0
    """How many games the served values lack, in whole or in part."""

    def is_current(self, head: Head | None, edition: Edition) -> bool:
        """Whether a slot will be right once it has taken in the rest of the feed."""
        return bool(head and (head.edition, head.restatements) == (edition, self.restatements))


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
        key, order, game, part = packed.decode().split("\t")
        return cls(json.loads(key) if "\\" in key else key[1:-1], order, game, part)

    @property
    def place(self) -> bytes:
        """What it begins with when it is packed."""
        return self._replace(json="").packed().encode()


class Entry(NamedTuple):
    """All that is stored under one key."""

    parts: list[Part]
    folded: Folded | None


class Refold(NamedTuple):
    """What folding a key again from its earliest changed part does to its waypoints.

    A waypoint is the value as it stood after one part, and is kept in the form of that part.
    """

    earliest: Part
    waypoints: list[Part]


class Slot:
    def __init__(self, redis: Redis, projection: str, name: SlotName) -> None:
        self._redis: Any = redis
        self.projection, self.name = projection, name
        self.all_keys = [f"{PREFIX}{projection}:{name}:{key}" for key in _KEYS]
        self._head, self._games, self._parts, self._values, *rest = self.all_keys
        self._shown, self._keys, self._waypoints, self._stuck = rest

    def head(self) -> Head | None:
        return _head(self._redis.get(self._head))

    def begin(self, head: Head) -> None:
        self._redis.pipeline().unlink(*self.all_keys).set(
            self._head, head.model_dump_json()
        ).execute()

    def drop(self) -> None:
        self._redis.unlink(*self.all_keys)

    def shown(self, key: str) -> bytes | None:
        return self.item(key)[1]

    def item(self, key: str) -> tuple[str, bytes | None]:
        """Return a key as it is served, with its value. A name is kept in lower case."""
        exact, by_name = self._redis.hmget(self._shown, [key, name_key(key)])
        return as_served(key, found) if (found := exact or by_name) else (key, None)

    def keys(self, after: str | None, most: int) -> list[str]:
        found = self._redis.zrangebylex(self._keys, f"({after}" if after else "-", "+", 0, most)
        return [key.decode() for key in found]

    def page(self, cursor: str | None, limit: int) -> tuple[list[tuple[str, bytes]], str | None]:
        """Return keys in order with what is served for them, and the cursor for any more."""
        keys = self.keys(cursor, limit + 1)
        shown = self._redis.hmget(self._shown, keys[:limit]) if keys else []
        items = [as_served(key, value) for key, value in zip(keys, shown, strict=False) if value]
        return items, keys[limit - 1] if len(keys) > limit else None

    def stuck_games(self) -> set[str]:
        """Return the games that count only as far as they could be folded, if at all."""
        return {game.decode() for game in self._redis.smembers(self._stuck)}

    def parts_by_game(self, games: Sequence[str]) -> dict[str, set[Part]]:
        found = self._redis.hmget(self._games, games) if games else []
        return {
            game: set(map(Part.unpacked, (packed or b"").splitlines()))
            for game, packed in zip(games, found, strict=True)
        }

    def entries(self, keys: Sequence[str], *, last_part_only: bool = False) -> dict[str, Entry]:
        """Read all of them as they stood at one head. A full Redis would refuse a transaction."""
        if not keys:
            return {}
        most = 1 if last_part_only else -1
        while True:
            pipeline = self._redis.pipeline(transaction=False).get(self._head)
            for key in keys:
                pipeline.zrevrangebylex(self._parts, _end_of(key), _start_of(key), 0, most)
            pipeline.hmget(self._values, keys).hmget(self._shown, keys).get(self._head)
            before, *found, values, shown, after = pipeline.execute()
            if before == after:
                break
        return {
            key: Entry(
                [Part.unpacked(part) for part in reversed(parts)],
                Folded((value or served).decode(), served.decode()) if served else None,
            )
            for key, parts, value, served in zip(keys, found, values, shown, strict=True)
        }

    def since_waypoints(self, changed: Sequence[Part]) -> Iterator[tuple[str | None, list[Part]]]:
        """For each part, yield the value at the last waypoint before it, and all parts since."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for part in changed:
                pipeline.zrevrangebylex(
                    self._waypoints, b"(" + part.place, _start_of(part.key), 0, 1
                )
            starts = [Part.unpacked(found[0]) if found else None for found in pipeline.execute()]
            for part, start in zip(changed, starts, strict=True):
                after = b"(" + start.place + b"\xff" if start else _start_of(part.key)
                pipeline.zrangebylex(self._parts, after, _end_of(part.key))
            for start, parts in zip(starts, pipeline.execute(), strict=True):
                yield start.json if start else None, list(map(Part.unpacked, parts))

    @contextmanager
    def watching(self, *others: "Slot") -> Iterator[Any]:
        """Yield a transaction that raises `WatchError` if the head moves before it is executed."""
        with self._redis.pipeline() as transaction:
            transaction.watch(*(slot._head for slot in (self, *others)))
            transaction.multi()
            yield transaction

    def note_stuck(self, transaction: Any, read: Collection[str], stuck: Set[str]) -> None:
        """Add to a commit which of the games that it has read are stuck."""
        if read:
            transaction.srem(self._stuck, *read)
        if still := [game for game in read if game in stuck]:
            transaction.sadd(self._stuck, *still)

    def commit(
        self,
        transaction: Any,
        head: Head,
        changes: Sequence["Change"] = (),
        values: Mapping[str, Folded | None] = {},
        refolds: Sequence[Refold] = (),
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
        for earliest, waypoints in refolds:
            transaction.zremrangebylex(
                self._waypoints, b"[" + earliest.place, _end_of(earliest.key)
            )
            if waypoints:
                transaction.zadd(self._waypoints, {waypoint.packed(): 0 for waypoint in waypoints})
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


def _start_of(key: str) -> bytes:
    return b"[" + json.dumps(key).encode()


def _end_of(key: str) -> bytes:
    return b"(" + json.dumps(key).encode() + b"\xff"


def heads_of(backend: Sources, projections: Sequence[str]) -> dict[str, Heads]:
    """Read where these projections stand. The two heads of each are read at one moment."""
    redis: Any = backend.redis
    with redis.pipeline(transaction=False) as pipeline:
        for name in projections:
            served, building = Slot(redis, name, "served"), Slot(redis, name, "building")
            pipeline.mget(served._head, building._head, RESTATEMENTS)
            pipeline.zcard(served._keys).scard(served._stuck)
        replies = iter(pipeline.execute())
    appends = backend.store.count_appends()
    return {
        name: Heads(_head(served), _head(building), keys, appends, int(restatements or 0), stuck)
        for name, (served, building, restatements), keys, stuck in zip(
            projections, replies, replies, replies, strict=True
        )
    }


def stored_projections(redis: Redis) -> set[str]:
    heads = redis.scan_iter(f"{PREFIX}*:head", count=5_000)
    return {key.decode().removeprefix(PREFIX).partition(":")[0] for key in heads}


def _head(stored: bytes | None) -> Head | None:
    """Parse a head. A damaged one counts as missing, so that a rebuild follows."""
    try:
        return Head.model_validate_json(stored) if stored else None
    except ValidationError:
        return None
