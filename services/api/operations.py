"""For whoever runs the service."""

from fastapi import APIRouter, Request

from scorelog.services.api.service import service_of

router = APIRouter(tags=["operations"])


@router.get("/healthz")
def check_health(request: Request) -> dict[str, str]:
    """200 once commands are accepted."""
    service_of(request).backend.redis.ping()
    return {"status": "ok"}
