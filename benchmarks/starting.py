"""What a new user meets first: a lone command, and a machine that has no Redis."""

import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.matches import pbp_file
from benchmarks.stacks import await_projections, import_matches, largest_process
from tests.support.processes import SCORELOG, Service, environment, scorelog

COMPARE = ["poker", "compare", "AS KS QS JS TS", "2C 2D 5H 7S 9C"]


def lone_command(folder: Path) -> Iterator[Figure]:
    """The first run, which makes the store, does not count."""
    env = environment(SCORELOG_DATA=str(folder))
    run = partial(subprocess.run, [SCORELOG, *COMPARE], env=env, check=True, capture_output=True)
    yield Figure("`poker compare`, s", median([seconds(run) for _ in range(6)][1:]))


def no_redis(folder: Path) -> Iterator[Figure]:
    """Each is a whole command, with no service running. The start is one that reads a rating."""
    (file := folder / "matches.csv").write_bytes(pbp_file())
    for work, command, most in (
        ("Import", ["import", file], 2),
        ("Start", ["query", "ratings"], 3),
    ):
        with_redis, journal = (
            seconds(partial(_run, folder / str(it), it, command)) for it in (True, False)
        )
        yield Figure(f"{work} with Redis, s", with_redis)
        yield Figure(f"{work} with no Redis, s", journal)
        yield Figure(f"{work}, times as long", journal / with_redis, at_most=most)


def _run(data: Path, with_redis: bool, command: Sequence[object]) -> None:
    done = scorelog(*command, with_redis=with_redis, SCORELOG_DATA=str(data))
    assert done.stdout, done.stderr  # Some of the real matches are rejected, which is no failure.


def full_journal(folder: Path) -> Iterator[Figure]:
    """Twice the matches are about as many events as a journal serves well."""
    data = folder / "data"
    with Service(data, with_redis=False) as service:
        import_matches(service, copies=2)
        await_projections(service)
        peak = largest_process(service)
        service.process.terminate()
        service.process.wait()
    start = seconds(partial(_run, data, False, ["query", "ratings"]))
    yield Figure("Twice the matches with no Redis: start, s", start)
    yield Figure("Twice the matches with no Redis: the process, MB", peak, at_most=300)
