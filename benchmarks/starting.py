"""What a new user meets first: a lone command, and a machine that has no Redis."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.matches import matches
from benchmarks.stacks import await_projections, import_matches, largest_process
from tests.support.processes import SCORELOG, Service, environment

COMPARE = ["poker", "compare", "AS KS QS JS TS", "2C 2D 5H 7S 9C"]


def lone_command(folder: Path) -> Iterator[Figure]:
    """The first run, which makes the store, does not count."""
    env = environment(SCORELOG_DATA=str(folder))
    run = partial(subprocess.run, [SCORELOG, *COMPARE], env=env, check=True, capture_output=True)
    yield Figure("`poker compare`, s", median([seconds(run) for _ in range(6)][1:]))


def no_redis(folder: Path) -> Iterator[Figure]:
    with_redis, journal = (_import_and_start(folder / str(it), it) for it in (True, False))
    for at, (work, most) in enumerate((("Import", 2), ("Start", 3))):
        yield Figure(f"{work} with Redis, s", with_redis[at])
        yield Figure(f"{work} with no Redis, s", journal[at])
        yield Figure(f"{work}, times as long", journal[at] / with_redis[at], at_most=most)
    yield Figure("The process with no Redis, MB", journal[2], at_most=300)


def full_journal(folder: Path) -> Iterator[Figure]:
    """Twice the matches are about as many events as a journal serves well."""
    _, start, peak = _import_and_start(folder, with_redis=False, copies=2)
    yield Figure("Twice the matches with no Redis: start, s", start)
    yield Figure("Twice the matches with no Redis: the process, MB", peak, at_most=300)


def _import_and_start(data: Path, with_redis: bool, copies: int = 1) -> tuple[float, float, float]:
    """A start lasts until a match is shown, all are listed, and the projections are current."""
    with Service(data, with_redis=with_redis) as service:
        service.client.run({"type": "replay"})
        imported = seconds(partial(import_matches, service, copies))
        await_projections(service)
        peak = largest_process(service)
        service.process.terminate()
        service.process.wait()
    with ExitStack() as exits:

        def start() -> None:
            service = exits.enter_context(Service(data, with_redis=with_redis))
            service.client.game(matches()[-1].id)
            service.settle()
            await_projections(service)

        return imported, seconds(start), peak
