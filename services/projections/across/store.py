"""Where a projection across games is kept: its checkpoint, its parts and its values.

It has two slots of the same keys. One is served, and a rebuild fills the other and renames it.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from more_itertools import batched, map_reduce
from pydantic import ValidationError
from redis import Redis

from scorelog.domain.messages import Value
from scorelog.domain.players import name_key
from scorelog.domain.projection import Folded, as_served
from scorelog.services.base.keys import RESTATEMENTS
from scorelog.services.base.roster import Edition
from scorelog.services.projections.across.parts import (
    Change,
    Part,
    end_of,
    parts_in,
    repaged,
    start_of,
)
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
    who_as_of: str | None = None
    """Set once players' events have touched too many games to be taken in one by one.

    The slot then keeps to who was who at this time, until a rebuild takes its place.
    """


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
        made_by = head and (head.edition, head.restatements, head.who_as_of)
        return made_by == (edition, self.restatements, None)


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
        """Return the digests of each game's parts."""
        found = self._redis.hmget(self._games, games) if games else []
        return {
            game: {Part.unpacked(line, game) for line in (packed or b"").splitlines()}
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
                pipeline.zrevrangebylex(self._parts, end_of(key), start_of(key), 0, most)
            pipeline.hmget(self._values, keys).hmget(self._shown, keys).get(self._head)
            before, *found, values, shown, after = pipeline.execute()
            if before == after:
                break
        return {
            key: Entry(
                parts_in(pages[::-1], last_part_only),
                Folded((value or served).decode(), served.decode()) if served else None,
            )
            for key, pages, value, served in zip(keys, found, values, shown, strict=True)
        }

    def since_waypoints(self, changed: Sequence[Part]) -> Iterator[tuple[str | None, list[Part]]]:
        """For each part, yield the value at the last waypoint before it, and all parts since."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for part in changed:
                pipeline.zrevrangebylex(
                    self._waypoints, b"(" + part.place, start_of(part.key), 0, 1
                )
            starts = [Part.unpacked(found[0]) if found else None for found in pipeline.execute()]
        firsts = [
            start or Part(part.key, "", "", "") for part, start in zip(changed, starts, strict=True)
        ]
        for start, pages in zip(starts, self._pages([(it, None) for it in firsts]), strict=True):
            parts = parts_in(pages)
            yield (
                (start.json, [it for it in parts if it[:3] > start[:3]]) if start else (None, parts)
            )

    def _pages(self, spans: Sequence[tuple[Part, Part | None]]) -> list[list[bytes]]:
        """Read the pages that run from one place to another, or else to the end of its key."""
        with self._redis.pipeline(transaction=False) as pipeline:
            for first, last in spans:
                after = b"(" + first.place + b"\xff"
                pipeline.zrevrangebylex(self._parts, after, start_of(first.key), 0, 1)
                until = b"(" + last.place + b"\xff" if last else end_of(first.key)
                pipeline.zrangebylex(self._parts, after, until)
            return [before + later for before, later in batched(pipeline.execute(), 2)]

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
        changes: Sequence[Change] = (),
        values: Mapping[str, Folded | None] = {},
        refolds: Sequence[Refold] = (),
    ) -> None:
        """Write the checkpoint together with the parts and values that it stands for."""
        self._change_pages(transaction, changes)
        if any(change.new for change in changes):
            digests = {
                game: "\n".join(part.digest.packed(with_game=False) for part in new)
                for game, _, new in changes
                if new
            }
            transaction.hset(self._games, mapping=digests)
        if emptied := [game for game, _, new in changes if not new]:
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
            transaction.zremrangebylex(self._waypoints, b"[" + earliest.place, end_of(earliest.key))
            if waypoints:
                transaction.zadd(self._waypoints, {waypoint.packed(): 0 for waypoint in waypoints})
        transaction.set(self._head, head.model_dump_json()).execute()

    def _change_pages(self, transaction: Any, changes: Sequence[Change]) -> None:
        by_key = map_reduce((it for c in changes for it in (*c.gone, *c.added)), attrgetter("key"))
        spans = [(min(parts), max(parts)) for parts in by_key.values()]
        stale, fresh = [], []
        for parts, pages in zip(by_key.values(), self._pages(spans), strict=True):
            old, new = repaged(pages, parts)
            stale += old
            fresh += new
        if stale:
            transaction.zrem(self._parts, *stale)
        if fresh:
            transaction.zadd(self._parts, dict.fromkeys(fresh, 0))

    def replace(self, transaction: Any, other: "Slot") -> None:
        """Take the place of `other` in one step."""
        transaction.unlink(*other.all_keys)
        for own, theirs in zip(self.all_keys, other.all_keys, strict=True):
            if self._redis.exists(own):
                transaction.rename(own, theirs)
        transaction.execute()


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
