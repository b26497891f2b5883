"""Play every game while breaking every part, then check that nothing was lost, doubled or wrong.

python -m tests.chaos.harness [--faults N] [--commands N] [--seed N]
"""

import argparse
import io
import logging
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count, takewhile
from pathlib import Path
from random import Random

from redis import OutOfMemoryError

from scorelog.domain.errors import Malformed, Refused
from scorelog.services import backend, queues
from scorelog.services.backup.export import export
from scorelog.services.backup.restore import restore
from scorelog.services.base.plugins import Plugins
from scorelog.services.client import Client
from scorelog.services.projections.across.reports import lagging
from scorelog.services.queues.failures import count_failed
from tests.chaos import tallies
from tests.chaos.faults import TIME_OUT, Faults
from tests.chaos.proxy import Proxy
from tests.chaos.server import KeptRedis
from tests.support import duel
from tests.support.processes import SCORELOG, Process, Service, environment, eventually
from tests.support.queued import OPEN_GAME, SUBMIT, commands_queue, numbered_roll, numbers_in
from tests.support.store import Store
from tests.support.stories import GAMES
from tests.support.strategies import command_for, opening_for

WRITERS = 6
SECONDS_A_FAULT = 15
PLUGINS = [tallies.__file__, duel.__file__]
PLUGIN = [word for file in PLUGINS for word in ("--plugin", file)]
LONG_OUTAGE_SECONDS = 90
FRESH_FOLD_SECONDS = 300
"""The values to compare with are made from nothing, of all that the run has stored."""


class Chaos(Faults, ExitStack):
    def __init__(self, folder, seed, outage_seconds=1):
        super().__init__()
        self.outage_seconds = outage_seconds
        self.folder, self.seed = folder, seed
        self.acknowledged = {}
        self.latest = {}
        self.seen = []
        self.enqueued = Counter()
        self.faults = Counter()
        self.noticed = Counter()
        self.over = threading.Event()

    def start(self):
        self.redis = self.enter_context(KeptRedis(self.folder))
        self.proxy = self.enter_context(Proxy(self.redis.socket))
        through_proxy = f"redis://127.0.0.1:{self.proxy.port}?socket_timeout={TIME_OUT}"
        self.api = self.enter_context(
            Service(self.folder / "api", "--redis", through_proxy, "--workers", "0", *PLUGIN)
        )
        self.broken = self.folder / "broken"
        env = environment(DUEL_BROKEN=str(self.broken))
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": env}
        self.workers = self.enter_context(
            Process([SCORELOG, "worker", "--redis", self.redis.url, *PLUGIN], **quiet)
        )
        # A second worker for the commands queue alone, whose replies can be dropped.
        standby = [sys.executable, "-m", "scorelog.workers", queues.COMMANDS]
        quiet["env"] = environment(
            SCORELOG_REDIS_URL=through_proxy, SCORELOG_PLUGINS=",".join(PLUGINS)
        )
        self.standby = self.enter_context(Process(standby, **quiet))
        self.client = self.enter_context(Client(self.api.url, patience=2 * LONG_OUTAGE_SECONDS))
        self.players = [self.client.register(name)["id"] for name in ("Ann", "Bea", "Cy")]
        plugins = Plugins({"tallies": tallies.PLUGIN, "duel": duel.PLUGIN})
        self.store = Store(backend.on_server(self.redis.url, plugins))
        self._open_a_duel()
        list(self.client.projection("careers"))  # Its first fill needs a Redis that has room.

    def write(self, number):
        random, kinds = Random(f"{self.seed}-{number}"), list(GAMES)
        keys = (f"{number}-{n}" for n in count())
        while not self.over.is_set():
            kind, key = kinds[number % len(kinds)], next(keys)
            opening = opening_for(kind, random)
            if opening.get("players") == ["Ann", "Bea"]:
                opening["players"] = random.sample(self.players, 2)
            game = self._note(key, self.client.open(**opening, key=key))
            for _ in range(200):
                if game["finished"] or self.over.is_set():
                    break
                with suppress(Malformed, Refused):
                    key = next(keys)
                    game = self._note(
                        key, self.client.submit(game["id"], command_for(kind, random), key=key)
                    )

    def enqueue(self):
        """Rolls that show their numbers, never waited for. An unanswered one is sent again."""
        queue = commands_queue(self.redis.client)

        def send(*job, key):
            eventually(lambda: _unless_full(queue.enqueue, *job, key=key), 2 * LONG_OUTAGE_SECONDS)

        for turn in takewhile(lambda _: not self.over.wait(0.02), count()):
            game = f"queued-{turn // 1_000}-{turn % 5}"
            if not (number := self.enqueued[game]):
                send(OPEN_GAME, {"kind": "dice", "id": game}, key="open")
            send(SUBMIT, game, numbered_roll(number), key=str(number))
            self.enqueued[game] += 1

    def _note(self, key, game):
        self.acknowledged[key] = game["id"], game["version"], hash(repr(game))
        self.latest[key.partition("-")[0]] = game["id"]
        return game

    def read(self):
        while not self.over.wait(0.05):
            for game in map(self.client.game, list(self.latest.values())):
                self.seen.append((game["id"], game["version"], hash(repr(game))))

    def run(self, faults, commands, kinds=Faults.FAULTS):
        random, deadline = Random(self.seed), time.monotonic() + 300 + SECONDS_A_FAULT * faults
        with ThreadPoolExecutor(WRITERS + 2) as threads:
            tasks = [
                *(threads.submit(self.write, n) for n in range(WRITERS)),
                threads.submit(self.read),
                threads.submit(self.enqueue),
            ]
            try:
                while self.faults.total() < faults or len(self.acknowledged) < commands:
                    assert time.monotonic() < deadline, "the run is too slow"
                    for fault in random.sample(kinds, len(kinds)):
                        due = len(self.acknowledged) + commands // faults
                        eventually(
                            lambda due=due: (
                                len(self.acknowledged) >= due or any(t.done() for t in tasks)
                            ),
                            90,
                        )
                        for task in filter(lambda task: task.done(), tasks):
                            task.result()
                        fault(self)
                        self.faults[fault.__name__] += 1
                    print(f"{self.faults.total()} faults so far.", file=sys.stderr)
            finally:
                self.over.set()
            for task in tasks:
                task.result()

    def problems(self, patience=60):
        store = self.store
        with suppress(AssertionError):
            eventually(store.backend.queues.commands.is_empty, patience)
        feed = store.events.feed(count=10**7)
        appends = [p for p in feed if not p.stream.startswith(("player:", "queued-"))]
        times = Counter(pointer.command_id for pointer in appends)
        stored = {pointer.command_id: (pointer.stream, pointer.last) for pointer in appends}
        found = Counter(
            self.noticed,
            lost=sum(
                stored.get(key) != reply[:2] and times[key] < 2
                for key, reply in self.acknowledged.items()
            ),
            doubled=sum(n > 1 for n in times.values()),
            unacknowledged=len(stored.keys() - self.acknowledged.keys()),
        )
        for game, rolls in self.enqueued.items():
            events = (record.fields() for record in store.events.read(game))
            found["queued games unlike what was enqueued"] += numbers_in(events) != list(
                range(rolls)
            )
        found["queued commands reported as failed"] = count_failed(store.backend.queues.commands)
        replies, versions = set(self.acknowledged.values()), {}
        for view in self.seen:
            found["wrong views served"] += view not in replies
            found["steps back"] += view[1] < versions.get(view[0], 0)
            versions[view[0]] = view[1]
        with suppress(AssertionError):
            eventually(lambda: not store.events.marks.count_unfolded(), patience)
        found["never folded"] = store.events.marks.count_unfolded()
        if not +found:
            with suppress(AssertionError):
                eventually(lambda: not lagging(store.backend), patience)
            fresh = self._fresh_fold()
            found["views unlike a fresh fold"] = fresh.everything_shown() != self._served()
            for name in store.backend.plugins.projections:
                assert fresh.values(name), f"the run gave {name} nothing to hold"
                found[f"{name} unlike a fresh fold"] = fresh.values(name) != store.values(name)
                found[f"games left out of {name}"] = store.report(name).stuck_games
        return dict(+found)

    def _served(self):
        """Read again if a replay switched generations meanwhile."""
        while True:
            before = self.store.projections.generations.served()
            shown = self.store.everything_shown()
            if self.store.projections.generations.served() == before:
                return shown

    def _fresh_fold(self):
        fresh = Store(backend.on_server(f"{self.redis.url}?db=1", self.store.backend.plugins))
        restore(fresh.events, io.BytesIO(b"".join(export(self.store.events))))
        fresh.work()
        began = time.monotonic()
        fresh.keep_projections(FRESH_FOLD_SECONDS)
        print(f"A fresh fold's projections took {time.monotonic() - began:.0f} s.", file=sys.stderr)
        return fresh


def _unless_full(call, *args, **options):
    with suppress(OutOfMemoryError):
        return call(*args, **options)


def main():
    parser = argparse.ArgumentParser()
    for name, default in (("faults", 1_000), ("commands", 50_000), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    logging.disable()  # Every restart would be announced.
    with (
        tempfile.TemporaryDirectory() as folder,
        Chaos(Path(folder), options.seed, LONG_OUTAGE_SECONDS) as chaos,
    ):
        chaos.start()
        chaos.run(options.faults, options.commands)
        problems = chaos.problems()
    print(f"{chaos.faults.total()} faults: {dict(chaos.faults)}")
    print(f"{len(chaos.acknowledged):,} commands acknowledged, {len(chaos.seen):,} views read")
    print(f"{chaos.enqueued.total():,} commands enqueued")
    print(f"Problems: {problems or 'none'}")
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
