"""What one caller's largest requests cost everybody else, with each process capped at 1 GB."""

import gzip
import json
import resource
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

import httpx
import psutil

from benchmarks.figures import Figure, seconds
from benchmarks.load import request
from benchmarks.stacks import await_projections, largest_process, port_of, stack
from scorelog.domain.poker.cards import NAMES
from tests.support.processes import Service
from tests.support.stories import UNDO, match, points

CAP = 10**9
LEAST_PROBES = 200


def neighbours(folder: Path) -> Iterator[Figure]:
    with stack(folder) as (_, service):
        processes = [psutil.Process(service.process.pid), *service.children()]
        for process in processes:
            process.rlimit(resource.RLIMIT_DATA, (CAP, CAP))
        service.client.open("dice", id="neighbour")
        service.client.open("poker", id="table", rules="omaha-hi-lo")
        for length in (100, 10_000, 90_000):
            _long_match(service, length)
        for name, work in _requests(service).items():
            service.settle()
            await_projections(service)
            waits = sorted(_waits_during(service, work))
            yield Figure(
                f"{name}: 99% within, ms", waits[len(waits) * 99 // 100] * 1e3, at_most=250
            )
            yield Figure(f"{name}: slowest, ms", waits[-1] * 1e3, at_most=1_000)
        undos = [[_undo(service, length) for length in (100, 90_000)] for _ in range(32)]
        early, late = map(median, zip(*undos, strict=True))
        yield Figure(
            "An undo at event 90,000 until it shows, times one at 100", late / early, at_most=3
        )
        assert all(process.is_running() for process in processes)
        yield Figure("Largest process, MB", largest_process(service), at_most=CAP / 1e6)


def _requests(service: Service) -> dict[str, Callable[[], object]]:
    def ask(status: int, path: str, body: object = None) -> None:
        content = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":"))
        method = "GET" if body is None else "POST"
        reply = service.http.request(method, path, content=body and content, timeout=300)
        assert reply.status_code == status, reply.text

    def showdowns() -> None:
        ask(200, "/games/table/commands", _showdowns(3_500))
        ask(200, "/games/table/commands", UNDO)

    def hang_up() -> None:
        with ExitStack() as readers:
            for _ in range(45):
                reader = socket.create_connection(("127.0.0.1", port_of(service)))
                readers.enter_context(reader).sendall(request("/api/v1/games/10000/points"))
            time.sleep(0.2)

    def huge_formats() -> None:
        random = Random()
        for _ in range(256):
            chances = [random.uniform(0.4, 0.7) for _ in range(2)]
            ask(201, "/games", match("SET9-S:50/TB50-F:49/TB49@50", serve_chances=chances))

    order = json.dumps({"rules": {"high": {"order": [1] * 520_000}}}, separators=(",", ":"))
    ones = b'{"scorelog":"export","format":1}\n{"events":[%s1]}\n' % (b"1," * 6_000_000)
    return {
        "Equity with an order of 520,000": partial(ask, 422, "/poker/equity", order.encode()),
        "3,500 Omaha hi-lo showdowns, then an undo": showdowns,
        "`?at=` on that table": partial(ask, 200, "/games/table?at=3450"),
        "45 readers of 10,000 points hang up": hang_up,
        "Reading 90,000 points": partial(ask, 200, "/games/90000/points"),
        "An undo at 90,000 points": partial(_undo, service, 90_000),
        "Restoring a line of six million ones": partial(ask, 422, "/restore", gzip.compress(ones)),
        "256 matches in huge formats": huge_formats,
    }


def _waits_during(service: Service, work: Callable[[], object]) -> list[float]:
    """Time another game's writes and the health check in turn. Short work is repeated."""
    waits: list[float] = []

    def keep_working() -> None:
        while len(waits) < LEAST_PROBES:
            work()

    with ThreadPoolExecutor(1) as thread, httpx.Client(base_url=service.url, timeout=60) as http:
        write = partial(http.post, "/api/v1/games/neighbour/commands", json={"type": "roll"})
        working = thread.submit(keep_working)
        while not working.done():
            for probe in (write, partial(http.get, "/healthz")):
                waits.append(seconds(lambda probe=probe: probe().raise_for_status()))
            time.sleep(0.005)
        working.result()
    return waits


def _long_match(service: Service, length: int) -> None:
    service.client.open(**match("GAME", id=str(length)))
    for _ in range(0, length, 10_000):
        service.client.submit(str(length), points("12" * (min(length, 10_000) // 2)))


def _undo(service: Service, length: int) -> float:
    """A point is added and taken back, so each undo is further from its snapshot."""
    client, game = service.client, str(length)
    client.game(game, min_version=client.submit(game, points("1"))["version"])
    return seconds(lambda: client.game(game, min_version=client.undo(game)["version"]))


def _showdowns(count: int) -> list[dict[str, object]]:
    random, commands = Random(1), []
    for _ in range(count):
        cards = random.sample(NAMES, 45)
        seats = [{"cards": "".join(cards[at : at + 4])} for at in range(5, 45, 4)]
        commands.append({"type": "showdown", "board": "".join(cards[:5]), "seats": seats})
    return commands
