"""Every job. `open_game` and `submit` are for outside callers; scorelog enqueues the rest."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic_core import from_json
from rq import Worker

from scorelog.domain.messages import parse
from scorelog.services import requests
from scorelog.services.backup.verify_store import verify_store
from scorelog.services.computers import play_computers_turns, wake_computers
from scorelog.services.importers.importing import import_upload
from scorelog.services.jobs import Import, Rebuild, Simulate, Solve, report_progress
from scorelog.services.projections.generations import REVISION, Generation
from scorelog.services.projections.projector import BATCH, project
from scorelog.services.projections.replay import LeaseLost, Replay
from scorelog.services.simulations import run_simulation
from scorelog.workers.context import current

# A fold job hands over to a fresh one after this long, so that its worker can be stopped.
FOLD_SECONDS = 2
# Games that are written as fast as they are folded cost far less when events can gather.
REST_SECONDS = 0.03


def open_game(body: object) -> Any:
    """Takes the body of `POST /games`, and returns the game. The job's id is the command id."""
    _, writer, job = current()
    return from_json(writer.reply(writer.write(requests.to_open(body, job.id))))


def submit(game_id: str, command: object, expected_version: int | None = None) -> Any:
    """Takes a command or a list, and returns the game. The job's id is the command id."""
    _, writer, job = current()
    request = requests.to_submit(game_id, command, job.id, expected_version)
    return from_json(writer.reply(writer.write(request)))


def fold() -> None:
    """Only a wake-up: it folds whichever games are marked, until none is."""
    backend, _, _ = current()
    store, projections = backend.store, backend.projections
    deadline = time.monotonic() + FOLD_SECONDS
    previous: set[str] = set()
    while streams := store.unfolded(BATCH):
        generation = projections.generations.served()
        if generation.revision > REVISION:
            return  # These projections are a newer release's to write.
        project(store, projections, generation, streams)
        if not previous.isdisjoint(streams):
            time.sleep(REST_SECONDS)
        previous = set(streams)
        if time.monotonic() > deadline:
            backend.queues.wake()
            break
    wake_computers(backend)


def move_computers() -> None:
    backend, writer, _ = current()
    play_computers_turns(backend, writer)


def run_replay(options: object) -> dict[str, Any]:
    backend, _, job = current()
    rebuild = Replay(backend.store, backend.projections, partial(report_progress, job))
    if game := parse(Rebuild, options).game:
        return rebuild.one(game).model_dump()

    def call_helpers(generation: Generation) -> None:
        queue = backend.queues.long
        for _ in range(Worker.count(queue=queue) - 1):
            queue.enqueue(help_replay, generation, result_ttl=0)

    return rebuild.everything(call_helpers).model_dump()


def help_replay(generation: str) -> None:
    backend, _, _ = current()
    with suppress(LeaseLost):
        rebuild = Replay(backend.store, backend.projections, lambda done, total: None)
        rebuild.build(Generation(generation))


def run_simulate(options: object) -> Any:
    backend, writer, job = current()
    request, progress = parse(Simulate, options), partial(report_progress, job)
    return run_simulation(backend.store, writer, request, job.id, progress)


def run_import(options: object) -> dict[str, Any]:
    backend, writer, job = current()
    request, progress = parse(Import, options), partial(report_progress, job)
    return import_upload(backend, writer, request, progress).model_dump(exclude_none=True)


def run_solve(options: object) -> dict[str, Any]:
    from scorelog.domain.yahtzee.solver import solve

    backend, _, job = current()
    joker = parse(Solve, options).joker
    if (strategy := backend.strategies.find(joker)) is None:
        strategy = solve(joker, partial(report_progress, job))
        backend.strategies.keep(joker, strategy)
    return {"joker": joker, "expected": float(strategy[0, 0, 0])}


def run_verify(options: object) -> dict[str, Any]:
    backend, _, job = current()
    return verify_store(
        backend.store, backend.projections, partial(report_progress, job)
    ).model_dump()
