"""For whoever runs the service."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from scorelog.services.api.operations.metrics import Metrics
from scorelog.services.api.operations.status import Status, status_of
from scorelog.services.api.serving.service import service_of

router = APIRouter(tags=["operations"])


@router.get("/healthz")
async def check_health(request: Request) -> dict[str, str]:
    """Answer 200 while commands are accepted."""
    await service_of(request).require_health()
    return {"status": "ok"}


@router.get("/api/v1/status")
def read_status(request: Request) -> Status:
    service = service_of(request)
    return status_of(service.backend, with_jobs=service.access.allows(request))


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def read_metrics(request: Request) -> Response:
    """Read Prometheus's metrics. All but requests and live viewers are store-wide."""
    service = service_of(request)
    metrics = generate_latest(Metrics(service, with_reasons=service.access.allows(request)))
    return Response(metrics, media_type=CONTENT_TYPE_PLAIN_0_0_4)
