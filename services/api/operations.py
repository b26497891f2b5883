"""For whoever runs the service."""

from collections.abc import Callable, Iterator

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from pydantic import BaseModel, Field

from scorelog.domain.errors import NotAllowed
from scorelog.services.api.service import Service, service_of
from scorelog.services.api.status import Status, status_of
from scorelog.services.projections.across.reports import ProjectionReport

router = APIRouter(tags=["operations"])


class Permission(BaseModel):
    token_needed: bool
    allowed: bool = Field(description="Whether this request's Authorization may write.")


@router.get("/healthz")
def check_health(request: Request) -> dict[str, str]:
    """200 once commands are accepted."""
    service_of(request).backend.store.require_writable()
    return {"status": "ok"}


@router.get("/api/v1/status")
def read_status(request: Request) -> Status:
    return status_of(service_of(request).backend)


@router.get("/api/v1/access")
async def check_access(request: Request, game: str | None = None) -> Permission:
    """Whether the caller may open games, or with `game`, send commands to that one."""
    access = service_of(request).access
    try:
        access.require(request, game)
    except NotAllowed:
        return Permission(token_needed=True, allowed=False)
    return Permission(token_needed=not access.is_open, allowed=True)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def read_metrics(request: Request) -> Response:
    """In Prometheus's text format. All but the live viewers are store-wide."""
    metrics = generate_latest(_Metrics(service_of(request)))
    return Response(metrics, media_type=CONTENT_TYPE_PLAIN_0_0_4)


_OF_A_PROJECTION: list[tuple[str, str, Callable[[ProjectionReport], float]]] = [
    ("behind", "Appends that a projection has still to take in.", lambda of: of.behind),
    ("behind_seconds", "Age of the oldest of them.", lambda of: of.lag_seconds),
    ("stuck", "1 if a projection cannot get past a game.", lambda of: int(bool(of.stuck))),
]


class _Metrics(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        status = status_of(self._service.backend)
        yield CounterMetricFamily("scorelog_appends", "Appends stored.", status.appends)
        for name, meaning, value in (
            ("games", "Games listed.", status.games),
            ("unfolded_games", "Games whose view lags.", status.unfolded_games),
            ("projection_lag_seconds", "Age of the oldest unfolded event.", status.lag_seconds),
            ("stuck_games", "Games with an event that cannot be folded.", status.stuck_games),
            ("live_viewers", "Live connections to this process.", self._service.viewers),
        ):
            yield GaugeMetricFamily(f"scorelog_{name}", meaning, value)
        depth = GaugeMetricFamily("scorelog_queue_depth", "Jobs waiting.", labels=["queue"])
        workers = GaugeMetricFamily("scorelog_workers", "Workers alive.", labels=["queue"])
        for name, queue in status.queues.items():
            depth.add_metric([name], queue.waiting)
            workers.add_metric([name], queue.workers)
        yield from (depth, workers)
        for name, meaning, value_of in _OF_A_PROJECTION:
            family = GaugeMetricFamily(
                f"scorelog_projection_{name}", meaning, labels=["projection"]
            )
            for report in status.projections:
                family.add_metric([report.name], value_of(report))
            yield family
