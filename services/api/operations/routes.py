"""For whoever runs the service."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel, Field

from scorelog.domain.errors import NotAllowed
from scorelog.services.api.operations.metrics import Metrics
from scorelog.services.api.operations.status import Status, status_of
from scorelog.services.api.serving.service import service_of

router = APIRouter(tags=["operations"])


class Permission(BaseModel):
    token_needed: bool
    allowed: bool = Field(description="Whether this request's Authorization may write.")
    seat: int | None = Field(
        default=None, exclude_if=lambda seat: not seat, description="If the key is only one seat's."
    )


@router.get("/healthz")
async def check_health(request: Request) -> dict[str, str]:
    """Answer 200 while commands are accepted."""
    await service_of(request).require_health()
    return {"status": "ok"}


@router.get("/api/v1/status")
def read_status(request: Request) -> Status:
    service = service_of(request)
    return status_of(service.backend, with_jobs=service.access.allows(request))


@router.get("/api/v1/access")
async def check_access(request: Request, game: str | None = None) -> Permission:
    """Whether the caller may open games, or with `game`, send commands to that one."""
    access = service_of(request).access
    try:
        seat = access.require_seat(request, game)
    except NotAllowed:
        return Permission(token_needed=True, allowed=False)
    return Permission(token_needed=not access.is_open, allowed=True, seat=seat)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def read_metrics(request: Request) -> Response:
    """Read Prometheus's metrics. All but requests and live viewers are store-wide."""
    service = service_of(request)
    metrics = generate_latest(Metrics(service, with_reasons=service.access.allows(request)))
    return Response(metrics, media_type=CONTENT_TYPE_PLAIN_0_0_4)
