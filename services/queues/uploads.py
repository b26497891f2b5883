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

UploadId = Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")]


class Upload:
    def __init__(self, redis: Redis, id: str | None = None) -> None:
        self._redis: Any = redis
        self.id = id or secrets.token_hex(12)
        self._key = f"scorelog:upload:{self.id}"

    def add(self, chunk: bytes) -> None:
        self._redis.pipeline().rpush(self._key, chunk).expire(self._key, KEPT_SECONDS).execute()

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
