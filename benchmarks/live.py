"""From a command to those who are watching."""

import asyncio
import resource
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

import uvloop
from rq import Queue

from benchmarks.figures import Figure, seconds
from benchmarks.load import Connection, request
from benchmarks.matches import as_json, matches
from benchmarks.stacks import port_of, stack
from tests.support.processes import Process, RedisServer, Service, eventually

BARE_WORKER = """
import sys, redis, rq
connection = redis.Redis.from_url(sys.argv[1])
rq.SimpleWorker(["bare"], connection=connection, serializer="json").work(logging_level="ERROR")
"""


def delay(folder: Path) -> Iterator[Figure]:
    with stack(folder) as (redis, service):
        delays, _ = uvloop.run(watch(service, games=1, viewers=1, points=150, per_second=20))
        floor = _append_and_empty_job(redis)
    yield Figure("Command to live viewer, idle, median ms", median(delays) * 1e3, at_most=25)
    yield Figure("An append and an empty RQ job, median ms", floor * 1e3)
    yield Figure("Command to live viewer, times that", median(delays) / floor, at_most=1.5)


def crowd(folder: Path) -> Iterator[Figure]:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (4_096, hard))
    with stack(folder) as (_, service):
        delays, dropped = uvloop.run(
            watch(service, games=100, viewers=10, points=30, per_second=200)
        )
    name = "1,000 viewers, 100 matches, 200 points/s"
    yield Figure(f"{name}: dropped", dropped, at_most=0)
    yield Figure(f"{name}: 99% within, ms", quantiles(delays, n=100)[-1] * 1e3, at_most=250)


async def watch(
    service: Service, games: int, viewers: int, points: int, per_second: int
) -> tuple[list[float], int]:
    """Each point's delay to each viewer, and how many viewers missed the end."""
    played = [as_json(found) for found in matches() if len(found.commands) >= points][:games]
    for opening, _ in played:
        opening["id"] = secrets.token_hex(6)
        service.client.open(**opening)
    port, delays, due = port_of(service), [], {}
    ready, finished = asyncio.Barrier(games * viewers + 1), []

    async def view(id: str) -> None:
        connection, seen = await Connection.to(port), 1
        async for version in connection.versions(id):
            if version == 1:
                await ready.wait()
            now = time.perf_counter()
            delays.extend(now - due[id, covered] for covered in range(seen + 1, version + 1))
            if (seen := version) == points + 1:
                finished.append(id)
                break
        connection.close()

    async def score(number: int, id: str, commands: list[object], start: float) -> None:
        connection = await Connection.to(port)
        for at, command in enumerate(commands[:points]):
            moment = start + (at * games + number) / per_second
            await asyncio.sleep(max(0, moment - time.perf_counter()))
            # A point that is held up by the reply to the last one counts from when it was due.
            due[id, at + 2] = (
                moment if time.perf_counter() - moment > 0.005 else time.perf_counter()
            )
            await connection.ask(request(f"/api/v1/games/{id}/commands", command))
        connection.close()

    watching = [asyncio.create_task(view(opening["id"])) for opening, _ in played * viewers]
    with suppress(TimeoutError):
        async with asyncio.timeout(60):
            await ready.wait()
            start = time.perf_counter() + 0.5
            await asyncio.gather(*(score(n, o["id"], c, start) for n, (o, c) in enumerate(played)))
            await asyncio.gather(*watching, return_exceptions=True)
    return delays, len(watching) - len(finished)


def _append_and_empty_job(redis: RedisServer) -> float:
    queue = Queue("bare", connection=redis.client, serializer="json")

    def once() -> None:
        redis.client.xadd("bare", {"e": "x" * 100})
        job = queue.enqueue("time.time")
        assert redis.client.xread({f"rq:results:{job.id}": 0}, block=4_000)

    with Process([sys.executable, "-c", BARE_WORKER, redis.url], stdout=subprocess.DEVNULL):
        eventually(lambda: redis.client.scard("rq:workers:bare"))
        return median(time.sleep(0.03) or seconds(once) for _ in range(150))


def recovery(folder: Path) -> Iterator[Figure]:
    with stack(folder) as (_, service):
        client = service.client
        game = client.open("dice", commands=[{"type": "roll"}] * 10_000)["id"]
        service.child("scorelog-folds").kill()
        version = client.submit(game, {"type": "roll"})["version"]
        taken = seconds(lambda: client.game(game, min_version=version))
    yield Figure("Catching up after a worker is killed, s", taken, at_most=5)
