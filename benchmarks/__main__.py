"""python -m benchmarks [NAME ...] [--runs N]: prints each figure beside its mark."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    across,
    bulk,
    club,
    commands,
    competitions,
    erasing,
    games,
    live,
    matches,
    neighbours,
    season,
    starting,
    tables,
    tuning,
    webhooks,
)
from benchmarks.figures import row

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(starting.lone_command, starting.no_redis, starting.full_journal),
        *(
            commands.append,
            commands.http,
            commands.queued,
            bulk.import_and_replay,
            bulk.live_memory,
        ),
        *(live.delay, live.crowd, live.recovery, bulk.growth, commands.long_match),
        *(across.projections, season.season, neighbours.neighbours, games.poker, games.yahtzee),
        *(club.club, club.ten_seasons, club.small_server, club.idle),
        *(tables.long_table, tables.roll_beside_a_table),
        *(competitions.competitions, erasing.erasing, webhooks.webhooks, tuning.tuning),
    )
}

parser = argparse.ArgumentParser()
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
parser.add_argument("--runs", type=int, default=3)
options = parser.parse_args()
if unknown := set(options.names) - set(BENCHMARKS):
    parser.error(f"no benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")

print(f"{'Real' if matches.REAL.exists() else 'Simulated'} matches, {options.runs} runs.\n")
print("| Figure | Median | Spread | Mark |\n|---|---|---|---|")
for name in options.names or BENCHMARKS:
    runs = []
    for _ in range(options.runs):
        # Not the system's temporary folder, which may be in memory and so never sync.
        with tempfile.TemporaryDirectory(dir="build") as folder:
            runs.append(list(BENCHMARKS[name](Path(folder).absolute())))
    for figures in zip(*runs, strict=True):
        print(row(figures), flush=True)
