"""What each piece of code that is there only for speed gains, on the work that it is for."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.commands import WRITERS, queued_matches, rate_of
from benchmarks.figures import Figure, seconds
from benchmarks.load import rate, request
from benchmarks.stacks import await_projections, import_matches, port_of, stack
from benchmarks.starting import lone_command
from tests.support.processes import Service
from tests.support.queued import commands_queue
from tests.support.stories import match

Work = Callable[[Path], float]
"""Does some work in a folder, and returns the seconds that it took."""


def _queued(folder: Path) -> float:
    jobs = queued_matches(points_each=40)
    with stack(folder) as (redis, _):
        return len(jobs) / rate_of(commands_queue(redis.client), jobs)


def _reading(folder: Path) -> float:
    with stack(folder) as (_, service):
        service.client.game(service.client.open(**match(id="m"))["id"])
        return 1 / rate(port_of(service), [[request("/api/v1/games/m")] * 200] * WRITERS)


def _importing(folder: Path) -> float:
    with stack(folder) as (_, service):
        return seconds(lambda: (import_matches(service, 1), await_projections(service)))


def _importing_with_no_redis(folder: Path) -> float:
    with Service(folder / "data", with_redis=False) as service:
        return seconds(lambda: (import_matches(service, 1), await_projections(service)))


def _lone_command(folder: Path) -> float:
    return next(lone_command(folder)).value


TUNINGS: list[tuple[str, str, Work]] = [
    ("rehearsal", "queued commands", _queued),
    ("shortcut", "reading a game, 32 at once", _reading),
    ("views with the import", "import", _importing),
    ("views with the import", "import with no Redis", _importing_with_no_redis),
    ("collecting seldom", "a lone command", _lone_command),
]


def tuning(folder: Path) -> Iterator[Figure]:
    switches = str(Path(__file__).with_name("switches"))
    for number, (name, what, work) in enumerate(TUNINGS):
        taken = {}
        for off in ("", name):
            with patch.dict(os.environ, PYTHONPATH=switches, TUNING_OFF=off):
                taken[off] = work(folder / f"{number}-{bool(off)}")
        gain = taken[name] / taken[""]
        yield Figure(f"With {name}: {what}, times as fast", gain, at_least=1.1)
