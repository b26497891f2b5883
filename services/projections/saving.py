"""With a journal, projections are only in memory. A copy on disk saves the next start their making.

The copy is as disposable as they are: it is used only if the journal still begins as it did.
"""

import logging
import marshal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from more_itertools import chunked

from scorelog.domain.errors import Unavailable
from scorelog.services.base import keys, limits
from scorelog.services.base.background import beating
from scorelog.services.base.disk import replacing
from scorelog.services.projections.across import store as across
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.across.sources import Sources
from scorelog.services.projections.views.generations import SERVED
from scorelog.services.store.journal import JournaledStore

FILE_NAME = "projections.cache"
WORTH_SAVING = 2_000
"""Fewer events than this are folded sooner than a copy is written. An append counts as ten more."""
LOOK_EVERY_SECONDS = 20
# Every sorted set is ordered by its members alone.
_READ = {"string": "GET", "hash": "HGETALL", "set": "SMEMBERS", "zset": "ZRANGE 0 -1"}

# fakeredis copies the rest of a command for each argument that it reads.
_in_pieces: Any = partial(chunked, n=32)

_SAVING = threading.Lock()

log = logging.getLogger(__name__)


def discard(folder: Path) -> None:
    """Delete the copy, and any that is being written."""
    with _SAVING:
        for path in folder.glob(f"*{FILE_NAME}*"):
            path.unlink()


@contextmanager
def projections_saved(backend: Sources, journal: Path) -> Iterator[None]:
    """Load the copy, and keep it up to date. Enter this before any worker starts."""
    copy = _Copy(backend, journal)
    copy.load()
    try:
        with beating(lambda: copy.save() if copy.is_at_rest() else None, LOOK_EVERY_SECONDS):
            yield
    finally:
        copy.save()


class _Copy:
    def __init__(self, backend: Sources, journal: Path) -> None:
        assert isinstance(backend.store, JournaledStore)
        self._backend, self._store, self._journal = backend, backend.store, journal
        self._redis: Any = backend.redis
        self._path = journal.with_name(FILE_NAME)
        self._work, self._editions = 0, self._editions_now()
        """What had been folded when the copy was made, and by what."""

    def load(self) -> None:
        try:
            data = self._path.read_bytes()
            if sha256(data[32:]).digest() != data[:32]:
                return
            size, digest, cursor, work, stored = marshal.loads(data[32:])
        except (OSError, ValueError, EOFError, TypeError):
            return
        if digest != self._digest(size):
            return
        later = {p.stream for p in self._store.feed_after(cursor, self._store.feed_head())}
        with self._redis.pipeline() as loading:
            loading.delete(keys.UNFOLDED)
            for values in _in_pieces(stored["string"].items()):
                loading.mset(dict(values))
            for key, fields in stored["hash"].items():
                for some in _in_pieces(fields.items()):
                    loading.hset(key, mapping=dict(some))
            for key, members in stored["zset"].items():
                for some in _in_pieces(members):
                    loading.zadd(key, dict.fromkeys(some, 0))
            for key, members in [*stored["set"].items(), (keys.UNFOLDED, later)]:
                for some in _in_pieces(members):
                    loading.sadd(key, *some)
            loading.execute()
        self._work, self._editions = work, self._editions_now()

    def save(self) -> None:
        with _SAVING:
            cursor, editions = self._store.feed_head(), self._editions_now()
            at_rest = self.is_at_rest()
            work = self._store.count_events() + 10 * self._store.count_appends()
            unsaved = work - self._work if editions == self._editions else work
            if unsaved < WORTH_SAVING or not (stored := self._read_all()):
                return
            size = self._store.size
            # A copy that lags is worth making again.
            self._work, self._editions = work * at_rest, editions
            data = marshal.dumps((size, self._digest(size), cursor, self._work, stored))
            try:
                with replacing(self._path) as file:
                    file.writelines([sha256(data).digest(), data])
            except Unavailable as error:
                log.info("The projections were not saved for the next start: %s", error)

    def is_at_rest(self) -> bool:
        return not lagging(self._backend, or_stuck=False) and not self._store.marks.count_unfolded()

    def _editions_now(self) -> object:
        heads = across.heads_of(self._backend, list(self._backend.plugins.projections)).values()
        made = [(h.edition, h.began_at, h.restatements) for it in heads if (h := it.served)]
        return self._backend.projections.generations.served(), made

    def _read_all(self) -> dict[str, dict[bytes, Any]] | None:
        """Read every key at one moment, or nothing if workers keep making new ones meanwhile."""
        for _ in range(3):
            names = self._names()
            with self._redis.pipeline() as reading:
                for kind, words in _READ.items():
                    command, *more = words.split()
                    for name in names[kind]:
                        reading.execute_command(command, name, *more)
                values = iter(reading.execute())
            if names == self._names():
                return {kind: dict(zip(names[kind], values, strict=False)) for kind in _READ}
        return None

    def _names(self) -> dict[str, list[bytes]]:
        served = self._backend.projections.generations.served().key("")[:-1]
        wanted = tuple(name.encode() for name in (served, across.PREFIX, SERVED, keys.UNFOLDED))
        found = {kind: self._redis.scan_iter(count=10**9, _type=kind) for kind in _READ}
        return {kind: [n for n in names if n.startswith(wanted)] for kind, names in found.items()}

    def _digest(self, size: int) -> bytes:
        digest = sha256()
        with self._journal.open("rb") as file:
            while chunk := file.read(min(size - file.tell(), limits.MIB)):
                digest.update(chunk)
        return digest.digest()
