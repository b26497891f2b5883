"""The job that carries out the erasures that are recorded. Any step of it can be taken again."""

import logging
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from scorelog.domain.erasure import Sought
from scorelog.domain.membership import ErasureFinished
from scorelog.domain.messages import Value
from scorelog.services.backend import Backend
from scorelog.services.base.background import BEAT_SECONDS, beating
from scorelog.services.base.pacing import Progress
from scorelog.services.erasing import traces
from scorelog.services.erasing.rewriting import Search
from scorelog.services.jobs.long import LongJob, Work, start_job
from scorelog.services.store.event_store import Rewrite
from scorelog.services.store.records import timestamp

AT_WORK = "scorelog:erasing"
"""It expires unless a worker keeps it, and the sweeper then starts the job again."""
AT_WORK_SECONDS = 2 * BEAT_SECONDS

log = logging.getLogger(__name__)


class FinishErasing(Value):
    """Finish any erasure that was cut short. Workers ask for this by themselves."""

    type: Literal["finish_erasing"] = "finish_erasing"


def resume_erasing(backend: Backend) -> None:
    """Start the job if an erasure is unfinished, and nobody is at work on it."""
    queue = backend.queues.long
    is_due = backend.membership.read().unfinished and queue.is_empty()
    if is_due and backend.redis.set(AT_WORK, 1, nx=True, ex=AT_WORK_SECONDS):
        start_job(queue, FinishErasing())


def _run(request: FinishErasing, work: Work) -> dict[str, Any]:
    backend, finished = work.backend, 0
    keep = partial(backend.redis.set, AT_WORK, 1, ex=AT_WORK_SECONDS)
    keep()
    with beating(keep):
        while unfinished := backend.membership.read().unfinished:
            people = [Sought(erasure, backend.membership.secret()) for erasure in unfinished]
            for sought in people:
                _rewrite_streams(backend, sought, work.progress)
            traces.clear_views(backend)
            traces.clear_projections(backend)
            left = traces.clear_jobs(backend, people) + traces.clear_files(backend)
            for erasure in unfinished:
                done = ErasureFinished(
                    number=erasure.number, at=timestamp(datetime.now(UTC)), left=left
                )
                backend.membership.add(work.writer, done, key=f"finished-{erasure.number}")
                log.info(
                    'Somebody was erased, and is now "%s". %s', erasure.stand_in, " ".join(left)
                )
            finished += len(unfinished)
    backend.redis.delete(AT_WORK)
    return {"finished": finished}


def _rewrite_streams(backend: Backend, sought: Sought, progress: Progress) -> None:
    """Rewrite every stream that names them, and then those that have done so meanwhile."""
    store, search = backend.store, Search(sought, backend.plugins)
    cursor, streams = store.feed_head(), store.streams()
    while True:
        rewrites: list[Rewrite] = []
        for mention in search.among(store, streams):
            rewrites += filter(None, [mention.erased(sought).rewrite])
            progress(len(rewrites), 0)
        # Once their registration and their competitions have the stand-in, new games get it too.
        store.rewrite(sorted(rewrites, key=lambda rewrite: ":" not in rewrite.stream))
        if not rewrites:
            return
        since, cursor = cursor, store.feed_head()
        streams = sorted({pointer.stream for pointer in store.feed_after(since, cursor)})


FINISH_ERASING = LongJob(request=FinishErasing, run=_run)
