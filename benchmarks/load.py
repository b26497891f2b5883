"""A load generator for loopback that costs as little as it can, since it shares the cores."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Iterable, Sequence

import uvloop

_LENGTH = re.compile(rb"content-length: (\d+)")


def request(path: str, body: object = None, key: str | None = None) -> bytes:
    content = b"" if body is None else json.dumps(body).encode()
    head = f"{'POST' if content else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\n"
    if key:
        head += f"Idempotency-Key: {key}\r\n"
    if content:
        head += f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
    return f"{head}\r\n".encode() + content


class Connection:
    @classmethod
    async def to(cls, port: int) -> "Connection":
        self = cls()
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def ask(self, message: bytes) -> None:
        self._writer.write(message)
        head = await self._reader.readuntil(b"\r\n\r\n")
        body = await self._reader.readexactly(int(_LENGTH.search(head)[1]))
        assert head.startswith(b"HTTP/1.1 2"), body

    async def versions(self, game_id: str) -> AsyncIterator[int]:
        self._writer.write(request(f"/api/v1/games/{game_id}/live"))
        while True:
            event = await self._reader.readuntil(b"\n\n")
            if found := re.search(rb"^id: (\d+)$", event[:64], re.MULTILINE):
                yield int(found[1])

    def close(self) -> None:
        self._writer.close()


def rate(port: int, scripts: Sequence[Iterable[bytes]]) -> float:
    """Requests a second, with a connection for each script."""
    messages = [list(script) for script in scripts]

    async def follow(script: list[bytes]) -> None:
        connection = await Connection.to(port)
        for message in script:
            await connection.ask(message)
        connection.close()

    async def run() -> None:
        async with asyncio.timeout(120):
            await asyncio.gather(*map(follow, messages))

    start = time.perf_counter()
    uvloop.run(run())
    return sum(map(len, messages)) / (time.perf_counter() - start)
