"""Every RQ job. The first three are for outside callers, and scorelog enqueues the rest.

A long job of type `x` goes by the name `run_x` in this module, whichever plug-in brings it.
"""

import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from threading import Thread
from typing import Any

from pydantic_core import from_json
from redis import RedisError
from rq.job import Job

from scorelog.domain.errors import Unavailable
from scorelog.domain.messages import parse
from scorelog.services import queues
from scorelog.services.backend import Backend
from scorelog.services.base.plugins import Plugins
from scorelog.services.commands import requests
from scorelog.services.commands.requests import Request
from scorelog.services.competitions import playing
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.services.jobs.computers import play_computers_turns, wake_computers
from scorelog.services.jobs.long import Work, report_progress
from scorelog.services.projections.across.reports import lagging
from scorelog.services.projections.across.runner import runner_of
from scorelog.services.projections.views.aside import Aside
from scorelog.services.projections.views.generations import REVISION, Generation
from scorelog.services.projections.views.projector import BATCH, project, projection_of
from scorelog.services.projections.views.replay import LeaseLost, Replay
from scorelog.services.projections.views.store import ViewUpdate
from scorelog.services.store.folding import Fold
from scorelog.workers.context import current, write_and_reply

# A fold job hands over to a fresh one after this long, so that its worker can be stopped.
FOLD_SECONDS = 2
# Games that are written as fast as they are folded cost far less when events can gather.
REST_SECONDS = 0.03
LONGEST_REST_SECONDS = 0.1

log = logging.getLogger(__name__)

_OWN_JOBS = {
    queues.COMMANDS: ["open_game", "submit", "play_fixture", "move_computers"],
    queues.FOLDS: ["fold"],
    queues.PROJECTIONS: ["keep_projections", "lend_a_core"],
    queues.LONG: ["help_replay"],
}


def allowed_on(queue: str, plugins: Plugins) -> list[str]:
    """Return the names of the jobs that a queue's workers run."""
    long = [f"run_{type}" for type in jobs_of(plugins)] if queue == queues.LONG else []
    return [*_OWN_JOBS.get(queue, ()), *long]


def open_game(body: object, key: str | None = None) -> Any:
    """Takes the body of `POST /games`, and returns the game.

    `key` is the command id, and otherwise the job's id is. An opening's counts store-wide, so it
    is made the game's own where the game has an id.
    """
    backend, _, job = current()
    return from_json(write_and_reply(_to_open(backend.plugins, job, body, key)))


def submit(
    game_id: str, command: object, expected_version: int | None = None, key: str | None = None
) -> Any:
    """Takes a command or a list, and returns the game. The command id is `key` or the job's id."""
    _, _, job = current()
    return from_json(write_and_reply(_to_submit(job, game_id, command, expected_version, key)))


def play_fixture(
    competition: str,
    fixture: str,
    command: object,
    key: str | None = None,
    date: str | None = None,
    side1: str | None = None,
    side2: str | None = None,
) -> Any:
    """Takes a command or a list for a fixture's game, which it opens if need be and returns."""
    backend, writer, job = current()
    place, options = (
        (str(competition), str(fixture)),
        {"date": date, "side1": side1, "side2": side2},
    )
    key = _command_id(job, key)
    written = playing.play_fixture(backend.competitions, writer, place, command, key, options)
    return from_json(writer.reply(written))


def is_stored(backend: Backend, job: Job) -> bool:
    """Whether a job is an outside caller's command, and has taken effect."""
    makers: Any = {"open_game": partial(_to_open, backend.plugins), "submit": _to_submit}
    try:
        name = str(job.func_name).removeprefix(f"{queues.JOBS}.")
        request = makers[name](job, *job.args, **job.kwargs)
    except Exception:
        return False
    [known] = backend.store.stored_commands(
        [(request.stream, request.command_id, bool(request.opening))]
    )
    return bool(known and known.fingerprint == request.fingerprint)


def _to_open(plugins: Plugins, job: Job, body: object, key: str | None = None) -> Request:
    request = requests.to_open(body, _command_id(job, key), plugins)
    if key is not None and isinstance(body, dict) and body.get("id"):
        return request._replace(command_id=f"{request.stream}/{key}")
    return request


def _to_submit(
    job: Job, game_id: str, command: object, expected_version: Any = None, key: Any = None
) -> Request:
    return requests.to_submit(game_id, command, _command_id(job, key), expected_version)


def _command_id(job: Job, key: str | None) -> str:
    """Return a job's command id. With no key, each repetition is a command of its own."""
    if key is not None:
        return key
    return job.id if job.repeats_left is None else f"{job.id}#{job.repeats_left}"


def move_computers() -> None:
    backend, writer, _ = current()
    play_computers_turns(backend, writer)


def fold() -> None:
    """Fold whichever games are marked, until none is. The job is only a wake-up."""
    backend, _, _ = current()
    store, projections = backend.store, backend.projections
    deadline, theirs = time.monotonic() + FOLD_SECONDS, backend.roster.kinds_left_to_others()
    previous: set[str] = set()
    aside = _aside_of(backend)
    left = aside.streams()

    def unless_theirs(fold: Fold) -> ViewUpdate | None:
        if fold.kind not in theirs:
            return projection_of(store, fold)
        left.add(fold.stream)
        return None

    while streams := [s for s in store.marks.unfolded(BATCH + len(left)) if s not in left][:BATCH]:
        generation = projections.generations.served()
        if generation.revision > REVISION:
            return  # These views are a newer release's to write, and `status` says so.
        aside.fold(streams, partial(project, store, projections, generation, make=unless_theirs))
        left.update(aside.streams())
        backend.queues.keepers.send()
        if again := len(previous.intersection(streams)):
            time.sleep(min(LONGEST_REST_SECONDS, max(REST_SECONDS, again * 0.005)))
        previous = set(streams)
        if time.monotonic() > deadline:
            break
    if streams or left:
        # RQ gives a job to the worker that has waited longest, so each is asked in turn.
        backend.queues.folding.send()
        time.sleep(REST_SECONDS if left else 0)
    wake_computers(backend)


@cache
def _aside_of(backend: Backend) -> Aside:
    return Aside()


def keep_projections() -> None:
    """Bring the projections across games up to date. The job is only a wake-up."""
    backend, _, _ = current()
    runner_of(backend).catch_up()
    if lagging(backend, or_stuck=False):
        backend.queues.keepers.send()


def help_replay(generation: str) -> None:
    backend, _, _ = current()
    theirs = backend.roster.kinds_left_to_others()
    with suppress(LeaseLost):
        replay = Replay(backend.store, backend.projections, lambda done, total: None, theirs)
        replay.build(Generation(generation))


def lend_a_core(generation: str) -> None:
    """Help a replay in a thread, since this worker is mostly idle and has a low priority."""

    def help() -> None:
        with suppress(RedisError):  # The replay folds what a helper leaves.
            help_replay(generation)

    Thread(target=copy_context().run, args=[help], name="replay", daemon=True).start()


def _report(job: Any, done: int, total: int) -> None:
    if time.monotonic() > job.stop_by:
        raise Unavailable("Its worker was stopped. Start it again.", code="worker_stopped")
    report_progress(job, done, total)


def __getattr__(name: str) -> Callable[[object], Any]:
    """Give RQ a function for `run_x`. The guard lets only those through that are declared."""
    if not name.startswith("run_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def run(options: object) -> Any:
        backend, writer, job = current()
        declared = jobs_of(backend.plugins)[name.removeprefix("run_")]
        work = Work(backend, writer, job.id, partial(_report, job))
        work.progress(0, 0)  # It may have been cancelled as it left the queue.
        began = time.monotonic()
        log.info("The %s job %s has begun.", declared.type, job.id)
        result = declared.run(parse(declared.request, options or {}), work)
        seconds = time.monotonic() - began
        log.info("The %s job %s is done, after %.1f s.", declared.type, job.id, seconds)
        json.dumps(result, allow_nan=False)  # RQ would store a note in its place, as a success.
        return result

    run.__name__ = run.__qualname__ = name
    return run
