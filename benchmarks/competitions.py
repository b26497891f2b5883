"""From a fixture's result to those who follow its competition."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.season import import_seasons
from benchmarks.stacks import await_projections, stack
from tests.support.club import CLUB_POINTS, names
from tests.support.processes import Service
from tests.support.stories import result

TIMED = 20
PLANS = {
    "A knockout of 1,024": {"knockout": {"entrants": names(1_024)}},
    "20 groups of 8": {
        "groups": {f"Box {n + 1}": names(160)[n::20] for n in range(20)},
        "points": CLUB_POINTS,
    },
}


def competitions(folder: Path) -> Iterator[Figure]:
    with stack(folder / "small") as (_, small), stack(folder / "large") as (_, large):
        import_seasons(large, range(2014, 2024))
        for name, plan in PLANS.items():
            runs = [
                _last_results(service, _nearly_over(service, name, plan))
                for service in (small, large)
            ]
            alone, among_others = zip(*zip(*runs, strict=True), strict=True)
            yield Figure(
                f"{name}: a result until it shows, median ms", median(alone) * 1e3, at_most=250
            )
            yield Figure(f"{name}: slowest of {TIMED}, ms", max(*alone, *among_others) * 1e3)
            ratio = median(among_others) / median(alone)
            yield Figure(f"{name}: beside 29,860 other results, times as long", ratio, at_most=1.2)
        large.kill()
        large.start()
        took = seconds(lambda: large.client.competition("a-knockout-of-1-024"))
        yield Figure("That knockout's first read after a start, ms", took * 1e3)


def _nearly_over(service: Service, name: str, plan: dict[str, object]) -> str:
    """Make a competition and play all but its last fixtures, where it has most to work out."""
    made = service.client.create_competition(name, "tennis", **plan)
    for fixture in made["fixtures"][:-TIMED]:
        service.client.play_fixture(made["id"], fixture["id"], result("6-4 3-6 7-5"))
    await_projections(service)
    return str(made["id"])


def _last_results(service: Service, id: str) -> Iterator[float]:
    updates = service.client.follow_competition(id)
    for at, fixture in list(enumerate(next(updates)["fixtures"]))[-TIMED:]:
        time.sleep(0.3)
        start = time.perf_counter()
        service.client.play_fixture(id, fixture["id"], result("6-4 6-4"))
        while next(updates)["fixtures"][at]["status"] != "done":
            pass
        yield time.perf_counter() - start
