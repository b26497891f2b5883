"""Results with no points: importing them, one more reaching the tables, and finding them."""

import csv
import io
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.figures import Figure, seconds
from benchmarks.stacks import await_projections, stack
from tests.support.needs import OUTSIDE_DATA
from tests.support.processes import Service
from tests.support.stories import result

REAL = OUTSIDE_DATA / "tennis" / "atp_results_2023.csv"
ONE, TWO, EVENT = "Jannik Sinner", "Novak Djokovic", "Tour Finals"
FILTERS = {
    "player": {"player": ONE},
    "competition": {"competition": f"{EVENT} 2023"},
    "q": {"q": "sinn"},
    "from and to": {"from": "2023-03-01", "to": "2023-04-30"},
    "player, from and to": {"player": ONE, "from": "2023-03-01", "to": "2023-04-30"},
    "player and opponent": {"player": ONE, "opponent": TWO},
}


def season(folder: Path) -> Iterator[Figure]:
    with stack(folder / "small") as (_, small), stack(folder / "large") as (_, large):
        import_seasons(small, [2023])
        took = seconds(partial(import_seasons, large, range(2014, 2024)))
        yield Figure("Importing, results/s", results_in(range(2014, 2024)) / took, at_least=500)
        again = seconds(partial(import_seasons, large, range(2014, 2024), "duplicate"))
        yield Figure("Importing them again, times as long", again / took, at_most=1)
        for name, filters in FILTERS.items():
            turns = [[_list(one, filters) for one in (small, large)] for _ in range(60)]
            less, more = map(median, zip(*turns, strict=True))
            yield Figure(
                f"A list by {name}, times that in a tenth of the store", more / less, at_most=1.5
            )
        for name, date in (("One more", "2024-01-01"), ("One entered late", "2023-01-01")):
            waits = [_one_more(large, date) for _ in range(20)]
            yield Figure(
                f"{name}, to ratings and standings, median ms", median(waits) * 1e3, at_most=250
            )
            yield Figure(f"{name}, slowest of 20, ms", max(waits) * 1e3)


@cache
def _rows() -> list[dict[str, str]]:
    """Without the real season, one of its size and shape is made up."""
    if REAL.exists():
        return list(csv.DictReader(REAL.read_text().splitlines()))
    random, players = Random(1), [ONE, TWO] * 6 + [f"Player {n}" for n in range(440)]
    pairs = (pair for _ in range(3_000) if len({*(pair := random.sample(players, 2))}) == 2)
    return [
        {"tourney_id": f"2023-{n // 30}", "tourney_name": f"Open {n // 30}" if n > 29 else EVENT}
        | {"tourney_date": f"2023{n // 250 + 1:02}01", "round": "R32", "best_of": "3"}
        | {"winner_name": one, "loser_name": two, "score": f"6-{n % 5} 7-6({n % 9})"}
        for n, (one, two) in enumerate(pairs)
    ]


def names() -> list[str]:
    return sorted({row[side] for row in _rows() for side in ("winner_name", "loser_name")})


def results_in(years: range) -> int:
    return len(years) * len(_rows())


def import_seasons(service: Service, years: range | list[int], status: str = "imported") -> None:
    """Each year is the same season again, with the same players."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _rows()[0])
    writer.writeheader()
    for year in years:
        for row in _rows():
            writer.writerow(
                row | {n: f"{year}{row[n][4:]}" for n in ("tourney_id", "tourney_date")}
            )
    upload = service.client.upload(io.BytesIO(text.getvalue().encode()))
    records = service.client.run({"type": "import", "upload": upload})["records"]
    assert {record["status"] for record in records} == {status}
    await_projections(service)


def _list(service: Service, filters: dict[str, str]) -> float:
    """No more games than the small store has, so that both answers are of one size."""
    query = filters | {"limit": "3" if "opponent" in filters else "10"}
    return seconds(lambda: service.http.get("/games", params=query).raise_for_status())


def _one_more(service: Service, date: str) -> float:
    client, keys = service.client, {"ratings": "tennis", "standings": f"{EVENT} 2023"}
    paths = [f"/projections/{name}/{key}" for name, key in keys.items()]
    before = {path: service.http.get(path, params={"fresh": True}).content for path in paths}
    time.sleep(Random().random() / 2)  # The job that keeps them may be there, or must be woken.
    start = time.perf_counter()
    options = {"players": [ONE, TWO], "date": date, "competition": keys["standings"]}
    client.open("tennis", key=None, commands=[result("6-4 6-4")], **options)
    for path in paths:
        while service.http.get(path).content == before[path]:
            time.sleep(0.005)
    return time.perf_counter() - start
