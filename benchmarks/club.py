"""A club's store of results on the default stack, beside the same work in an earlier release."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.release import RELEASE, released_command
from benchmarks.season import EVENT, FILTERS, ONE, TWO, import_seasons, names, results_in
from benchmarks.stacks import await_projections, own_stack, peak_memory
from scorelog.services.base.pacing import wait_until
from scorelog.services.store.marks import Marks
from tests.support.processes import SCORELOG, Service
from tests.support.stories import result

DECADE = range(2014, 2024)
REPLAY, VERIFY = {"type": "replay"}, {"type": "verify"}
CHANGES, PATIENCE_SECONDS = 672, 120
TIMES_AS_FAST = {"Importing, s": 2, "Verifying, s": 2.5, "Listing all players, ms": 5}
MOST = {"Registering, then a result until it shows, s": 2, "Redis memory, bytes a result": 6_000}


def club(folder: Path) -> Iterator[Figure]:
    """The two take each step in turn, since the machine's pace changes."""
    with (
        own_stack(folder / "now") as now,
        own_stack(folder / "release", released_command()) as release,
    ):
        ids: dict[Service, list[str]] = {}

        def beside(name: str, measure: Callable[[Service], float], turns: int = 1) -> list[Figure]:
            taken = [(measure(now), measure(release)) for _ in range(turns)]
            value, before = map(median, zip(*taken, strict=True))
            ratio = Figure(
                f"{name}: {RELEASE}, times that", before / value, TIMES_AS_FAST.get(name)
            )
            return [Figure(name, value, at_most=MOST.get(name)), ratio]

        def register(service: Service) -> float:
            ids[service] = [service.client.register(name)["id"] for name in names()]
            took = seconds(partial(_one_more, service))
            await_projections(service)
            return took

        def list_players(service: Service) -> float:
            listing = partial(service.http.get, "/players", params={"limit": len(ids[service])})
            assert len(listing().json()["items"]) == len(ids[service])
            return seconds(listing) * 1e3

        empty = {it: _memory(it) for it in (now, release)}
        yield from beside("Importing, s", lambda it: seconds(partial(import_seasons, it, DECADE)))
        yield from beside(
            "Redis memory, bytes a result",
            lambda it: (_memory(it) - empty[it]) / results_in(DECADE),
        )
        yield from beside("Verifying, s", lambda it: seconds(partial(_verify, it)))
        yield from beside("Replaying, s", lambda it: seconds(partial(it.client.run, REPLAY)))
        yield from beside("Registering, then a result until it shows, s", register)
        yield from beside("Listing all players, ms", list_players, turns=21)

        Marks(now.redis(), wake=lambda: None).restate()
        yield Figure("Rebuilding, s", rebuild := seconds(partial(await_projections, now)))
        waited, ratio = beside(
            "Catching up with merges and renames, s", lambda it: _catch_up(it, ids[it])
        )
        yield from (waited, ratio)
        yield Figure("Catching up, times one rebuild", waited.value / rebuild, at_most=1)


def _memory(service: Service) -> int:
    return service.redis().info()["used_memory"]


def _catch_up(service: Service, ids: list[str]) -> float:
    _a_minute_of_changes(service, ids)
    return seconds(partial(wait_until, partial(_is_current, service), PATIENCE_SECONDS, 0.1))


def _verify(service: Service) -> None:
    assert service.client.run(VERIFY)["ok"]


def _one_more(service: Service) -> None:
    """It shows once the standings of its competition have it, and its winner's head-to-head."""
    options = {"players": [ONE, "A Newcomer"], "competition": f"{EVENT} 2023"}
    service.client.open("tennis", commands=[result("6-4 6-4")], **options)
    for path in (f"standings/{EVENT} 2023", f"head-to-head/{ONE}", "ratings/tennis"):
        while b"A Newcomer" not in service.http.get(f"/projections/{path}").content:
            time.sleep(0.02)


def _a_minute_of_changes(service: Service, ids: list[str]) -> None:
    began = time.monotonic()
    for number in range(CHANGES):
        time.sleep(max(0, began + number * 60 / CHANGES - time.monotonic()))
        id = ids[number % len(ids)]
        if number % 2:
            service.client.merge_player(id, f"A slip {number}")
        else:
            service.http.patch(
                f"/players/{id}", json={"name": f"Member {number}"}
            ).raise_for_status()


def _is_current(service: Service) -> bool:
    return not any(it["behind"] or it["rebuilding"] for it in service.client.projections())


def ten_seasons(folder: Path) -> Iterator[Figure]:
    with _two_stacks(folder) as (small, large):
        years = {small: [2023], large: DECADE}
        for name, work in (
            ("import", lambda service: import_seasons(service, years[service])),
            ("replay", lambda service: service.client.run(REPLAY)),
            ("verify", _verify),
        ):
            one, ten = (seconds(partial(work, service)) for service in years)
            yield Figure(
                f"Ten times the results: {name}, times the time each", ten / one / 10, at_most=1.2
            )


@contextmanager
def _two_stacks(folder: Path) -> Iterator[tuple[Service, Service]]:
    with own_stack(folder / "small") as small, own_stack(folder / "large") as large:
        for service in (small, large):
            service.client.run(REPLAY)  # Its workers then have their code loaded.
        yield small, large


def small_server(folder: Path) -> Iterator[Figure]:
    """All processes together, Redis too. A page that several of them share counts once."""
    with own_stack(folder / "data") as service:
        yield Figure("All processes, empty, MB", peak_memory(service, partial(time.sleep, 1)))
        importing = peak_memory(service, partial(import_seasons, service, DECADE))
        yield Figure("All processes, importing, MB", importing)
        yield from _serving_and_replaying(service, "after the import")
        service.process.terminate()
        service.process.wait()
    with own_stack(folder / "data") as service:
        yield from _serving_and_replaying(service, "after a start")


def _serving_and_replaying(service: Service, when: str) -> Iterator[Figure]:
    for name, work in (("serving", _serve), ("replaying", lambda it: it.client.run(REPLAY))):
        peak = peak_memory(service, partial(work, service))
        yield Figure(f"All processes, {name} {when}, MB", peak, at_most=512)


def _serve(service: Service) -> None:
    for _ in range(20):
        service.client.open("tennis", players=[ONE, TWO], commands=[result("6-4 6-4")])
        for filters in FILTERS.values():
            service.http.get("/games", params=filters).raise_for_status()
        service.client.value("ratings", "tennis")


def idle(folder: Path) -> Iterator[Figure]:
    before, now = (
        _written_when_idle(folder / name, command)
        for name, command in (("release", released_command()), ("now", SCORELOG))
    )
    yield Figure("Written to disk when idle, KB a minute", now)
    yield Figure(f"Written to disk when idle: {RELEASE}, times that", before / now, at_least=10)


def _written_when_idle(data: Path, command: Path | str) -> float:
    with own_stack(data, command) as service:
        time.sleep(10)
        redis = service.child("redis-server") or service.child("valkey-server")
        before = redis.io_counters().write_bytes
        time.sleep(120)
        return (redis.io_counters().write_bytes - before) / 2 / 1e3
