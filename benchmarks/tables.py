"""One very long poker table: the memory of proving it, and what it costs another game."""

import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import psutil

from benchmarks.figures import Figure, seconds
from benchmarks.release import RELEASE, released_command
from benchmarks.stacks import await_projections, own_stack, peak_of
from scorelog.domain.poker.cards import NAMES
from scorelog.services.client import Client
from tests.support.processes import SCORELOG, environment

AT_ONCE = 3_000


def long_table(folder: Path) -> Iterator[Figure]:
    """The commands run with no service. Redis, which holds the events, does not count."""
    for showdowns in (20_000, 99_999):
        data = folder / str(showdowns)
        with own_stack(data) as service:
            service.client.open("poker", id="table", rules="stud")
            for done in range(0, showdowns, AT_ONCE):
                service.client.submit("table", _stud(min(AT_ONCE, showdowns - done)))
            service.settle()
            await_projections(service)
            service.process.terminate()
            service.process.wait()
        for command in (["verify"], ["export", f"{data}.jsonl"]):
            name = f"`{command[0]}` of {showdowns + 1:,} events: largest process, MB"
            yield Figure(name, _largest_process(data, command), at_most=150)


def _largest_process(data: Path, arguments: list[str]) -> float:
    env, peak = environment(SCORELOG_DATA=str(data)), 0.0
    command = psutil.Popen([SCORELOG, *arguments], env=env, stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error, OSError, IndexError):
            own = (it for it in (command, *command.children(True)) if "-server" not in it.name())
            peak = max(peak, *map(peak_of, own))
        time.sleep(0.05)
    assert command.returncode == 0
    return peak


def roll_beside_a_table(folder: Path) -> Iterator[Figure]:
    before, now = (
        _slowest_roll(folder / name, command)
        for name, command in (("release", released_command()), ("now", SCORELOG))
    )
    name = "A roll until its view shows, slowest"
    yield Figure(f"{name}, ms", now * 1e3, at_most=250)
    yield Figure(f"{name}: {RELEASE}, times that", before / now)


def _slowest_roll(data: Path, command: Path | str) -> float:
    with own_stack(data, command) as service, ThreadPoolExecutor(1) as thread:
        client = service.client
        client.open("poker", id="table", rules="stud", commands=_stud(1))
        client.open("dice", id="shaker")

        def play(showdowns: list[dict[str, object]]) -> None:
            with Client(service.url) as dealer:
                dealer.submit("table", showdowns)
                dealer.game("table", min_version=dealer.undo("table")["version"])

        def roll() -> None:
            client.game("shaker", min_version=client.submit("shaker", {"type": "roll"})["version"])

        roll()
        playing, waits = thread.submit(play, _stud(AT_ONCE)), []
        while not playing.done():
            waits.append(seconds(roll))
            time.sleep(0.02)
        playing.result()
    return max(waits)


def _stud(count: int) -> list[dict[str, object]]:
    deals = map(partial(Random(1).sample, k=42), [NAMES] * count)
    return [
        {
            "type": "showdown",
            "seats": [{"cards": "".join(cards[at : at + 7]), "bet": 10} for at in range(0, 42, 7)],
        }
        for cards in deals
    ]
