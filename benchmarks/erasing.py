"""Erasing somebody from a large store, while another game is scored."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.figures import Figure, seconds
from benchmarks.season import import_seasons
from benchmarks.stacks import stack
from scorelog.services.client import Client
from tests.support.stories import match, point


def erasing(folder: Path) -> Iterator[Figure]:
    """The Redis is the benchmark's own, so scorelog does not have its files rewritten."""
    with stack(folder) as (_, service), ThreadPoolExecutor(1) as thread:
        import_seasons(service, range(2014, 2024))
        games = service.client.rows("games")
        played = Counter(row[side] for row in games for side in ("player1", "player2"))
        name = min(played, key=lambda name: abs(played[name] - 600))
        other = service.client.open(**match())["id"]
        yield Figure(
            "Showing what it would touch, s",
            seconds(lambda: service.client.erase_player(name, dry_run=True)),
        )
        took = thread.submit(seconds, lambda: service.client.erase_player(name))
        waits = []
        with Client(service.url) as umpire:
            while not took.done():
                waits.append(seconds(lambda: umpire.submit(other, point(1 + len(waits) % 2))))
                time.sleep(0.02)
        yield Figure(
            f"Erasing somebody with {played[name]} of {played.total() // 2:,} matches, s",
            took.result(),
            at_most=10,
        )
        yield Figure("Another game's slowest write meanwhile, ms", max(waits) * 1e3, at_most=1_000)
