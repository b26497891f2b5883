"""Clearing a name out of all that is not the events: views, projections, jobs and files."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from more_itertools import chunked
from rq import Queue
from rq.job import Job
from rq.registry import BaseRegistry
from rq.results import Result

from scorelog.domain.erasure import Sought
from scorelog.domain.errors import Unavailable, some_of
from scorelog.services.backend import Backend
from scorelog.services.base.disk import sync_folder
from scorelog.services.base.pacing import wait_until
from scorelog.services.erasing.rewriting import texts_in
from scorelog.services.projections import saving
from scorelog.services.projections.across.store import SLOTS, Slot, stored_projections
from scorelog.services.projections.views.projector import FOLD_PATIENCE_SECONDS
from scorelog.services.queues.uploads import Upload

YOUR_OWN_REDIS = (
    "The name is in no key or value, but still in the files of your own Redis. On it and on each "
    "replica, run BGREWRITEAOF, BGSAVE if it keeps snapshots, and SLOWLOG RESET. Then delete any "
    "older copies of those files."
)
_LEFT_OVER = ("*.cut-*", "journal.moved-to-redis.jsonl", "redis/*.cut-*", "redis/**/temp-*")


def clear_views(backend: Backend) -> None:
    """Wait until the views have the rewritten events, and drop what is no longer used."""
    marks, generations = backend.store.marks, backend.projections.generations
    lagging = {stream: backend.store.version(stream) for stream in marks.all_unfolded()}

    def is_folded() -> bool:
        views = backend.projections.shown(streams := marks.still_unfolded(list(lagging)))
        behind = (
            it
            for it, view in zip(streams, views, strict=True)
            if not view or view.version < lagging[it]
        )
        return not (any(behind) or generations.building())

    if not wait_until(is_folded, FOLD_PATIENCE_SECONDS):
        raise Unavailable("The erasure waits for a worker to fold its games.", code="no_worker")
    generations.drop_unused()
    backend.projections.forget_empty_lists()


def clear_projections(backend: Backend) -> None:
    """Wait until the projections have caught up. One that does not is dropped, and fills again."""
    appends, kept_up = backend.store.count_appends(), backend.roster.newest_projections()
    slots = [
        Slot(backend.redis, name, it) for name in stored_projections(backend.redis) for it in SLOTS
    ]

    def lags(slot: Slot, or_stuck: bool) -> bool:
        head = slot.head()
        is_going = head and not head.stuck and head.edition == kept_up.get(slot.projection)
        is_behind = head and (head.taken < appends or head.who_as_of)
        return bool(is_behind and (or_stuck or is_going))

    backend.queues.keepers.send()
    wait_until(lambda: not any(lags(slot, or_stuck=False) for slot in slots), FOLD_PATIENCE_SECONDS)
    for slot in slots:
        if lags(slot, or_stuck=True):
            slot.drop()


def clear_jobs(backend: Backend, people: Sequence[Sought]) -> list[str]:
    """Delete the ended jobs that mention somebody, and the uploads that no job waits for.

    Returns what remains for the operator to do.
    """

    def mentioning(queue: Queue, *registries: BaseRegistry) -> Iterator[Job]:
        for job in _jobs(queue, [id for it in registries for id in it.get_job_ids(cleanup=False)]):
            results = [(it.return_value, it.exc_string) for it in job.results()]
            held = job.data + json.dumps([job.description, job.meta, results], default=str).encode()
            if any(one.may_be_in(text) for text in texts_in(held) for one in people):
                yield job

    for queue in (backend.queues.commands, backend.queues.long):
        for job in mentioning(
            queue,
            queue.finished_job_registry,
            queue.failed_job_registry,
            queue.canceled_job_registry,
        ):
            Result.delete_all(job)
            job.delete()
    long = backend.queues.long
    at_work = [*long.get_job_ids(), *long.started_job_registry.get_job_ids(cleanup=False)]
    wanted = {text for job in _jobs(long, at_work) for text in texts_in(job.data)}
    for upload in Upload.all(backend.redis):
        if upload.id not in wanted:
            upload.discard()
    queue = backend.queues.commands
    later = [
        job.id
        for job in mentioning(queue, queue.scheduled_job_registry, queue.deferred_job_registry)
    ]
    return [
        f"Jobs that are still to run have the name, and may bring it back: {some_of(later)}."
    ] * bool(later)


def clear_files(backend: Backend) -> list[str]:
    """Leave no old bytes in the data folder. Returns what remains for the operator to do."""
    if not backend.disk:
        return [YOUR_OWN_REDIS]
    folder = backend.folder or backend.disk.parent
    if not backend.in_process:
        _rewrite_append_only_files(backend)
    saving.discard(folder)
    for path in (path for pattern in _LEFT_OVER for path in folder.glob(pattern)):
        path.unlink(missing_ok=True)
    sync_folder(folder)
    return []


def _jobs(queue: Queue, ids: Sequence[str]) -> Iterator[Job]:
    for batch in chunked(ids, 500):
        yield from filter(None, Job.fetch_many(batch, queue.connection, queue.serializer))


def _rewrite_append_only_files(backend: Backend) -> None:
    """A rewrite that is under way may have begun too soon, so it is followed by another."""
    redis: Any = backend.redis
    assert backend.disk

    def is_idle() -> bool:
        info = redis.info("persistence")
        return not (info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"])

    wait_until(is_idle, math.inf)
    old = list(backend.disk.glob("appendonlydir/*.aof")) + list(
        backend.disk.glob("appendonlydir/*.rdb")
    )
    redis.slowlog_reset()
    redis.bgrewriteaof()
    wait_until(is_idle, math.inf)
    if not wait_until(lambda: not any(path.exists() for path in old), 5):
        backend.require_room()
        detail = f"Redis could not rewrite its files. {backend.disk / 'log'} says why."
        raise Unavailable(detail, code="disk_failed", cause="BGREWRITEAOF")
