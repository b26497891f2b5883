"""Who is calling: the host, a member, or somebody with a key to one game or competition."""

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from scorelog.domain.agreement import HOST, UMPIRE, Author
from scorelog.domain.competition.results import GameId
from scorelog.domain.errors import NotAllowed
from scorelog.services.api.serving.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.competitions.members import as_player_of


async def member_calling(request: Request) -> str | None:
    """Return the id of the member whose key a request has, if any. A revoked key is refused."""
    service = service_of(request)
    named = service.access.member_named_in(request)
    return await run_in_threadpool(_member_now, service.backend, *named) if named else None


async def author_in(request: Request, game: str) -> tuple[Author, int | None]:
    """Return as whom the caller may command a game, and their seat if they have only one."""
    service = service_of(request)
    if member := await member_calling(request):
        competitions = service.backend.competitions
        return await run_in_threadpool(as_player_of, competitions, game, member), None
    seat = service.access.require_seat(request, game)
    is_umpire = GameId.parse(game) and not service.access.allows(request)
    return UMPIRE if is_umpire else HOST, seat


def _member_now(backend: Backend, id: str, revocations: int) -> str:
    directory = backend.players.directory()
    if id not in directory.ids or revocations != backend.membership.read().revocations.get(id, 0):
        detail = (
            "This link has been revoked, and does not work any more. Ask the host for a new one."
        )
        raise NotAllowed(detail, code="key_revoked")
    return directory.survivor(id)
