"""How the service is doing."""

from datetime import UTC, datetime

from pydantic import Field
from rq import Worker

from scorelog.domain.messages import Value
from scorelog.services.api.operations.risks import Memory, memory_of, risks_to
from scorelog.services.backend import Backend
from scorelog.services.jobs.computers import troubles_of_computers
from scorelog.services.jobs.long import JobReport, unfinished_jobs
from scorelog.services.projections.across.reports import ProjectionReport, reports
from scorelog.services.projections.views.generations import REVISION
from scorelog.services.projections.views.lists import STUCK, game_list
from scorelog.services.queues import is_suspended
from scorelog.services.queues.failures import Failure, count_failed, latest_failures
from scorelog.services.store.followers import Follower
from scorelog.services.store.records import time_of
from scorelog.services.webhooks import sending

LAG_SAMPLE = 200


class QueueStatus(Value):
    waiting: int
    workers: int
    failed: int = Field(default=0, description="Failed jobs that have not expired.")


class Status(Value):
    games: int
    appends: int
    unfolded_games: int
    lag_seconds: float = Field(description="The age of the oldest unfolded event, from a sample.")
    queues: dict[str, QueueStatus]
    replaying: bool
    stuck_games: int
    stuck: list[str] = Field(description="Why, for the newest hundred.")
    warnings: list[str]
    projections: list[ProjectionReport] = Field(default=[], description="Those across games.")
    plugins: list[str] = Field(default=[], description="Those of the process that answers.")
    followers: list[Follower] = Field(default=[], description="Those of the feed that have a name.")
    webhooks: list[sending.WebhookReport] = Field(default=[], description="They are followers too.")
    memory: Memory | None = Field(default=None, description="That of the Redis server.")
    suspended: bool = Field(default=False, description="Whether `rq suspend` holds the workers.")
    failures: list[Failure] | None = Field(default=None, description="The latest. Needs the token.")
    jobs: list[JobReport] | None = Field(default=None, description="Long ones. Needs the token.")


def status_of(backend: Backend, with_jobs: bool = False) -> Status:
    """Gather the status. Jobs hold what callers sent, so they are shown only `with_jobs`."""
    projections, queues = backend.projections, backend.queues
    games, stuck_games = projections.sizes([game_list(), STUCK])
    stuck = projections.shown(projections.members(projections.generations.served(), STUCK, 100))
    followers = backend.followers.all()
    webhooks = sending.reports(backend, followers)
    failing = [
        f"The {it.name} has failed {it.failures} times at the cursor {it.failing}. {it.error}"
        for it in webhooks
        if it.error
    ]
    return Status(
        games=games,
        appends=backend.store.count_appends(),
        unfolded_games=backend.store.marks.count_unfolded(),
        lag_seconds=_lag(backend),
        queues={
            queue.name: QueueStatus(
                waiting=queue.count,
                workers=len(Worker.all(queue=queue)),
                failed=count_failed(queue),
            )
            for queue in queues.all
        },
        replaying=projections.generations.building() is not None,
        stuck_games=stuck_games,
        stuck=[view.stuck or "" for view in reversed(stuck) if view],
        warnings=_warnings(backend) + failing,
        projections=reports(backend),
        plugins=list(backend.plugins.by_name),
        memory=None if backend.in_process else memory_of(backend.redis),
        suspended=is_suspended(backend.redis),
        followers=followers,
        webhooks=webhooks,
        failures=[f for queue in queues.all for f in latest_failures(queue)] if with_jobs else None,
        jobs=unfinished_jobs(queues.long) if with_jobs else None,
    )


def _warnings(backend: Backend) -> list[str]:
    warnings = risks_to(backend)
    if backend.projections.generations.served().revision > REVISION:
        warnings.append("A newer release has written the views, and this one folds none. Upgrade.")
    warnings += [
        f'The erasure of "{it.stand_in}" is not finished. Workers go on with it by themselves.'
        for it in backend.membership.read().unfinished
    ]
    known = backend.roster.newest_games()
    warnings += [
        f'The projection "{name}" reads "{kind}", but no plug-in brings such a game.'
        for name, projection in backend.plugins.projections.items()
        for kind in projection.kinds or ()
        if kind not in known
    ]
    return warnings + backend.roster.differences() + troubles_of_computers(backend)


def _lag(backend: Backend) -> float:
    streams = backend.store.marks.unfolded(LAG_SAMPLE)
    nexts = [view.version + 1 if view else 1 for view in backend.projections.shown(streams)]
    pages = backend.store.read_ranges(list(zip(streams, nexts, nexts, strict=True)))
    now = datetime.now(UTC)
    return (now - min([now, *(time_of(page[0]) or now for page in pages if page)])).total_seconds()
