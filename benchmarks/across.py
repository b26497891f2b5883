"""Projections across games: how soon they follow, and how quickly they are rebuilt."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.matches import as_json, matches
from benchmarks.stacks import await_projections, import_matches, stack
from tests.support.processes import Service


def projections(folder: Path) -> Iterator[Figure]:
    for copies in (1, 10):
        size, here = f"{copies * len(matches()):,} matches", folder / str(copies)
        with stack(here) as (_, now):
            import_matches(now, copies)
            await_projections(now)
            reached = [_finish(now, *as_json(found)) for found in matches()[:30]]
            rebuild, replay = (
                seconds(partial(now.client.run, {"type": "replay", "projection": projection}))
                for projection in ("careers", None)
            )
        yield Figure(f"{size}: last point to both projections, median ms", median(reached) * 1e3)
        yield Figure(f"{size}: the same, slowest of 30, ms", max(reached) * 1e3, at_most=250)
        # In the small store the worker remembers every game, and so would fold none.
        if copies == 10:
            yield Figure(
                f"{size}: rebuilding `careers`, times a replay", rebuild / replay, at_most=1
            )


def _finish(service: Service, opening: dict[str, object], points: list[dict[str, object]]) -> float:
    """Play a stored match again today, and time its last point until plain reads show it."""
    client = service.client
    game = client.open(**opening | {"id": None, "date": None}, commands=points[:-1])
    player = game["state"]["players"][0]
    names = ("careers", "head-to-head")
    before = {name: client.value(name, player, fresh=True) for name in names}
    # Sometimes the job that keeps them is still there, and sometimes it must be woken.
    time.sleep(len(points) % 10 / 20)
    start = time.perf_counter()
    client.submit(game["id"], points[-1])
    for name in names:
        while client.value(name, player) == before[name]:
            time.sleep(0.002)
    return time.perf_counter() - start
