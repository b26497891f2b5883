"""Named followers of the feed, whose cursors the store keeps for them."""

import json
import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field
from redis import Redis

from scorelog.domain.errors import Malformed, NotFound
from scorelog.domain.messages import Value
from scorelog.services.base import limits
from scorelog.services.base.disk import replacing
from scorelog.services.base.keys import FOLLOWERS
from scorelog.services.base.plugins import NAME_PATTERN
from scorelog.services.store.event_store import EventStore, seconds_since
from scorelog.services.store.feed import MOST_APPENDS, Cursor

FILE_NAME = "followers.json"


class Follower(Value):
    name: str
    cursor: str
    behind: int = Field(description=f"Events after it, within the next {MOST_APPENDS:,} appends.")
    lag_seconds: float = Field(description="The age of the oldest of them.")


class Followers:
    """Keeps followers' cursors in Redis, and in a file in `folder` if Redis is only in memory."""

    def __init__(self, redis: Redis, store: EventStore, folder: Path | None = None) -> None:
        self._redis: Any = redis
        self._store = store
        self._file = folder and folder / FILE_NAME
        self._lock = threading.Lock()
        if self._file:
            self.load(self._file)

    def load(self, file: Path) -> None:
        """Add the cursors of a file. If it is lost, its followers only begin again."""
        with suppress(FileNotFoundError, ValueError):
            for name, cursor in json.loads(file.read_bytes()).items():
                self._redis.hsetnx(FOLLOWERS, name, cursor)

    def all(self) -> list[Follower]:
        return [self._report(name, cursor) for name, cursor in sorted(self._cursors().items())]

    def one(self, name: str) -> Follower:
        cursor = self._redis.hget(FOLLOWERS, _checked(name))
        if cursor is None:
            raise NotFound(f'There is no follower "{name}".', code="no_such_follower", name=name)
        return self._report(name, cursor.decode())

    def cursor(self, name: str) -> Cursor | None:
        stored = self._redis.hget(FOLLOWERS, name)
        return Cursor.parse(stored.decode()) if stored else None

    def move(self, name: str, cursor: Cursor) -> None:
        """Set a follower's cursor, forward or back. A new name makes a new follower."""
        cursor.require_not_ahead(self._store)
        is_new = not self._redis.hexists(FOLLOWERS, _checked(name))
        if is_new and self._redis.hlen(FOLLOWERS) >= limits.FOLLOWERS:
            detail = "The store keeps {n} followers. Forget one first."
            raise limits.over(limits.FOLLOWERS, detail, code="too_many_followers")
        self._redis.hset(FOLLOWERS, name, str(cursor))
        self._write_file()

    def forget(self, name: str) -> Follower:
        follower = self.one(name)
        self._redis.hdel(FOLLOWERS, name)
        self._write_file()
        return follower

    def _cursors(self) -> dict[str, str]:
        return {name.decode(): at.decode() for name, at in self._redis.hgetall(FOLLOWERS).items()}

    def _report(self, name: str, stored: str) -> Follower:
        cursor = Cursor.parse(stored)
        pointers = self._store.feed(cursor.entry, count=MOST_APPENDS)
        unread = [(p, n) for p in pointers if (n := p.last + 1 - cursor.first_unread(p)) > 0]
        age = seconds_since(unread[0][0].cursor) if unread else 0
        return Follower(name=name, cursor=stored, behind=sum(n for _, n in unread), lag_seconds=age)

    def _write_file(self) -> None:
        if self._file:
            with self._lock, replacing(self._file) as file:
                file.write(json.dumps(self._cursors()).encode())


def _checked(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        detail = f"A follower's name is 1 to 64 letters, digits, _ and -, not {name!r:.80}."
        raise Malformed(detail, code="bad_follower_name", given=name[:80])
    return name
