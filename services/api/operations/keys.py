"""What the caller may do, and the keys that let others watch a private service."""

from contextlib import suppress
from operator import not_

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from scorelog.domain.errors import NotAllowed, Refused
from scorelog.domain.players import Player
from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.http.schemas import Key
from scorelog.services.api.serving.callers import author_in, member_calling
from scorelog.services.api.serving.service import service_of
from scorelog.services.base.streams import Category

router = APIRouter(tags=["operations"])


class Permission(BaseModel):
    token_needed: bool
    allowed: bool = Field(description="Whether this request's Authorization may write.")
    seat: int | None = Field(
        default=None, exclude_if=not_, description="If the key is only one seat's."
    )
    only_scores: bool = Field(
        default=False, exclude_if=not_, description="If it may not rename, amend or void the game."
    )
    member: Player | None = Field(default=None, exclude_if=not_, description="Whose key it is.")
    private: bool = Field(default=False, exclude_if=not_, description="If reading needs a key.")
    public_url: str | None = Field(
        default=None, exclude_if=not_, description="Links are made of it, if it is set."
    )


@router.get("/access")
async def check_access(
    request: Request, game: str | None = None, competition: str | None = None
) -> Permission:
    """Whether the caller may open games, or with `game`, send commands to that one.

    A private service answers a key for watching only if it is given that game or `competition`.
    """
    service = service_of(request)
    access = service.access
    found = Permission(
        token_needed=True, allowed=False, private=access.is_private, public_url=service.public_url
    )
    with suppress(NotAllowed, Refused):
        if id := await member_calling(request):
            directory = await run_in_threadpool(service.backend.players.directory)
            found.member = Player(name=directory.profile(id).name, id=id)
        author, found.seat = await author_in(request, game or "")
        found.token_needed, found.allowed = not access.is_open, True
        found.only_scores = not author.is_host
    return found


@router.get("/games/{id}/watch-key")
async def read_watch_key(request: Request, id: str) -> Key:
    """Read the key that only watches one game of a private service. Its scorer may read it too."""
    access = service_of(request).access
    access.require(request, id)
    return Key(key=access.watch_key(stream_of_game(id)))


@router.get("/competitions/{id}/watch-key")
def read_competition_watch_key(request: Request, id: str) -> Key:
    """Read the key that only watches one competition of a private service, and its games."""
    service = service_of(request)
    service.access.require(request)
    service.backend.competitions.read(id)
    return Key(key=service.access.watch_key(Category.COMPETITION.stream(id)))
