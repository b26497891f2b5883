"""A command at a time: in process, over HTTP, and reading the result."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import harmonic_mean, median
from typing import Any
from uuid import uuid4

import httpx
from rq import Queue, Worker

from benchmarks.figures import Figure, seconds
from benchmarks.load import rate, request
from benchmarks.matches import as_json, matches
from benchmarks.peer import Match, peer_at
from benchmarks.stacks import await_projections, port_of, stack
from scorelog.domain.testing import Story
from scorelog.services import backend
from scorelog.services.commands import requests
from tests.support.processes import Process, RedisServer, eventually, free_port
from tests.support.queued import OPEN_GAME, SUBMIT, commands_queue
from tests.support.stories import games, given, match

WRITERS = 32


def append(folder: Path) -> Iterator[Figure]:
    """The three take turns match by match, so that a change in the disk's pace hits all alike."""
    with RedisServer(folder / "redis") as redis:
        served, peer = backend.on_server(redis.url), peer_at(folder / "peer.db")
        writer, taken, count = served.writer(), {"scorelog": 0.0, "bare XADD": 0.0, "peer": 0.0}, 0
        for found in matches()[:25]:
            opening, points = as_json(found)
            writer.write(requests.to_open(opening))
            peer.save(Match.open(found.id, found.opening))
            [sample] = served.store.read(found.id)
            fields = {"e": sample.body[:100], "h": sample.hash}
            contestants = {
                "scorelog": lambda id, point: writer.write(requests.to_submit(id, point)),
                "bare XADD": lambda id, point, fields=fields: served.redis.xadd(id, fields),
                "peer": peer.submit,
            }
            for name, submit in contestants.items():
                taken[name] += sum(seconds(partial(submit, found.id, point)) for point in points)
            count += len(points)
    yield from (Figure(f"One writer, {name}, commands/s", count / taken[name]) for name in taken)
    yield Figure(
        "One writer, times bare XADD", taken["bare XADD"] / taken["scorelog"], at_least=0.7
    )
    yield Figure("One writer, times the peer", taken["peer"] / taken["scorelog"], at_least=1)


def http(folder: Path) -> Iterator[Figure]:
    played = [as_json(found) for found in matches()[: 2 * WRITERS]]
    port = free_port()
    with (
        stack(folder) as (redis, service),
        Process([sys.executable, "-m", "benchmarks.rivals", port, redis.url, folder / "peer.db"]),
    ):
        eventually(lambda: httpx.get(f"http://127.0.0.1:{port}/docs"))
        places = {
            "scorelog": (port_of(service), "/api/v1"),
            "peer": (port, "/peer"),
            "bare": (port, "/bare"),
        }
        for at, prefix in (places["scorelog"], places["peer"]):
            rate(at, [[request(f"{prefix}/games", opening) for opening, _ in played]])
        turns: dict[str, list[float]] = {name: [] for name in places}
        for first, (name, (at, prefix)) in product(range(0, 80, 20), places.items()):
            scripts = [
                [
                    _as_the_page_sends(f"{prefix}/games/{opening['id']}", point, version)
                    for opening, points in played[writer::WRITERS]
                    for version, point in enumerate(points[first : first + 20], first + 1)
                ]
                for writer in range(WRITERS)
            ]
            turns[name].append(rate(at, scripts))
            service.settle()
            await_projections(service)
        writes = {name: harmonic_mean(rates) for name, rates in turns.items()}
        for name in writes:
            yield Figure(f"{WRITERS} HTTP writers, {name}, commands/s", writes[name])
        yield Figure(
            f"{WRITERS} HTTP writers, times the peer",
            writes["scorelog"] / writes["peer"],
            at_least=2.2,
        )

        ids = [opening["id"] for opening, _ in played]
        for id in ids:
            redis.client.set(f"bare:{id}", service.http.get(f"/games/{id}").content)
        for readers, each in ((WRITERS, 300), (1, 3_000)):
            reads = {}
            for name in ("scorelog", "bare"):
                at, prefix = places[name]
                reads[name] = rate(
                    at, [[request(f"{prefix}/games/{id}")] * each for id in ids[:readers]]
                )
                yield Figure(f"Reading, {readers} at once, {name}, reads/s", reads[name])
            yield Figure(
                f"Reading, {readers} at once, times bare",
                reads["scorelog"] / reads["bare"],
                at_least=0.8,
            )


def _as_the_page_sends(game: str, command: object, version: int) -> bytes:
    return request(f"{game}/commands?expected_version={version}", command, key=uuid4().hex)


def long_match(folder: Path) -> Iterator[Figure]:
    """Deciding and making the reply, with no disk to hide a difference."""
    opening = match("SET1-S:6", serve_chances=[0.8, 0.8])
    stories = [given(opening, games("12" * games_all)) for games_all in (0, 68)]
    turns = [[seconds(partial(_play_a_game, story)) / 4 for story in stories] for _ in range(1_000)]
    yield Figure("A point in the first game, µs", median(first for first, _ in turns) * 1e6)
    yield Figure(
        "A point at 68-68, times that", median(late / first for first, late in turns), at_most=1.05
    )


def _play_a_game(story: Story) -> None:
    game, state = story.game, story.state
    for command in game.parse_commands(games("1")):
        state = game.evolve(state, *game.decide(state, command, story.context))
        game.view(state).model_dump_json()


def queued_matches(points_each: int) -> list[tuple[str, list[Any]]]:
    """Return the jobs that open twenty matches, and then score them in turn."""
    played = [as_json(found) for found in matches() if len(found.commands) >= points_each][:20]
    return [(OPEN_GAME, [opening]) for opening, _ in played] + [
        (SUBMIT, [opening["id"], points[n]])
        for n in range(points_each)
        for opening, points in played
    ]


def queued(folder: Path) -> Iterator[Figure]:
    with stack(folder) as (redis, _):
        own = rate_of(commands_queue(redis.client), queued_matches(points_each=99))
    yield Figure("Queued commands, scorelog, commands/s", own)
    with RedisServer(folder / "stock") as redis:
        stock = ["--url", redis.url, "--serializer", "json", "--worker-class", "rq.SimpleWorker"]
        with Process([Path(sys.executable).with_name("rq"), "worker", "-q", *stock, "scorelog"]):
            eventually(lambda: Worker.count(redis.client))
            empty = rate_of(commands_queue(redis.client), [("os.getpid", [])] * 500)
    yield Figure("A stock RQ worker, empty jobs/s", empty)
    yield Figure("Queued commands, times that worker", own / empty, at_least=4)


def rate_of(queue: Queue, jobs: Sequence[tuple[str, list[Any]]]) -> float:
    """Jobs a second, from when all are enqueued until the last has its result."""
    *_, last = queue.enqueue_many([queue.prepare_data(*job) for job in jobs])
    taken = seconds(lambda: eventually(last.latest_result, 120))
    assert queue.finished_job_registry.count == len(jobs)
    return len(jobs) / taken
