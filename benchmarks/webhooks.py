"""How soon a receiver hears of a result, and what an endpoint that is down costs an import."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.season import import_seasons
from benchmarks.stacks import stack
from tests.support.processes import free_port
from tests.support.receiver import WITH_SECRET, Receiver
from tests.support.stories import match, point, points


def webhooks(folder: Path) -> Iterator[Figure]:
    waits = []
    with (
        Receiver() as receiver,
        stack(folder / "up", flags=["--webhook", receiver.url], env=WITH_SECRET) as (_, service),
    ):
        for number in range(41):
            id = service.client.open(**match(), commands=points("1" * 47))["id"]
            time.sleep(0.013 * number)
            sent = time.perf_counter()
            service.client.submit(id, point(1))
            receiver.told(number + 1)
            waits.append((receiver.accepted[-1]["at"] - sent) * 1e3)
    del waits[0]  # The sender was still starting.
    yield Figure("From a match's last point to its receiver, median ms", median(waits), at_most=250)
    yield Figure("The slowest of 40, ms", max(waits), at_most=250)

    down = ["--webhook", f"http://127.0.0.1:{free_port()}"]
    turns = [[_import(folder / f"{n}{len(it)}", it) for it in ([], down)] for n in range(5)]
    without, with_it = map(median, zip(*turns, strict=True))
    yield Figure("An import with an endpoint down, times as long", with_it / without, at_most=1.1)


def _import(folder: Path, flags: list[str]) -> float:
    with stack(folder, flags=flags, env=WITH_SECRET) as (_, service):
        time.sleep(2)
        return seconds(partial(import_seasons, service, [2023]))
