"""Files on their way from the API to a worker, which may be on another machine."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from pydantic import Field
from redis import Redis

from scorelog.domain.errors import NotFound
from scorelog.services.queues.failures import KEPT_SECONDS

_PREFIX = "scorelog:upload:"

UploadId = Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")]


class Upload:
    def __init__(self, redis: Redis, id: str | None = None) -> None:
        self._redis: Any = redis
        self.id = id or secrets.token_hex(12)
        self._key = _PREFIX + self.id
        self._is_begun = False

    @classmethod
    def all(cls, redis: Redis) -> list["Upload"]:
        keys = redis.scan_iter(f"{_PREFIX}*", count=5_000)
        return [cls(redis, key.decode().removeprefix(_PREFIX)) for key in keys]

    def add(self, chunk: bytes) -> None:
        """Add to the file, unless its beginning has been discarded meanwhile."""
        pipeline = self._redis.pipeline()
        push = pipeline.rpushx if self._is_begun else pipeline.rpush
        push(self._key, chunk).expire(self._key, KEPT_SECONDS).execute()
        self._is_begun = True

    def discard(self) -> None:
        self._redis.unlink(self._key)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """The whole file, on this machine's disk. It is gone from Redis afterwards."""
        chunks = self._redis.llen(self._key)
        if not chunks:
            raise NotFound("The uploaded file has expired. Send it again.", code="upload_expired")
        with TemporaryFile() as file:
            file.writelines(self._redis.lindex(self._key, at) for at in range(chunks))
            file.seek(0)
            self.discard()
            yield file
