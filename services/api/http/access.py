"""The token, and the keys that are derived from it. None is stored, and all processes agree."""

import base64
import hmac
import re
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from scorelog.domain.errors import Malformed, NotAllowed, Unidentified
from scorelog.services.api.http.problems import problem


class Access:
    def __init__(
        self, token: str | None, origins: Sequence[str] = (), private: bool = False
    ) -> None:
        if (private or token is not None) and not (token or "").strip():
            raise Malformed("An empty token would protect nothing.", code="empty_secret")
        self._token = token
        self.origins = origins
        """Other sites whose pages may read. `*` is every site."""
        self.is_private = private
        """Whether reading needs the token or a key too."""

    @property
    def is_open(self) -> bool:
        return self._token is None

    def scorer_key(self, game_id: str, seat: int | None = None) -> str | None:
        """Return the key that scores one game, or only one seat's turns in it."""
        about = f"seat:{game_id}:{seat}" if seat else f"scorer:{game_id}"
        return self._key(about, prefix=f"{seat}." * bool(seat))

    def watch_key(self, stream: str) -> str | None:
        """Return the key that only reads one game, or one competition with its games."""
        return self._key(f"watch:{stream}") if self.is_private else None

    def member_key(self, id: str, revocations: int) -> str | None:
        """Return a registered player's key, which is another after each revocation."""
        return self._key(f"member:{id}:{revocations}", prefix=f"{id}.{revocations}.")

    def member_named_in(self, request: Request) -> tuple[str, int] | None:
        """Return what a request's member key was made of, whether or not it has been revoked."""
        found = re.fullmatch(r"(p-[0-9a-f]{16})\.(\d{1,6})\..+", _bearer(request), re.ASCII)
        if found and shows(request, self.member_key(found[1], int(found[2]))):
            return found[1], int(found[2])
        return None

    def _key(self, about: str, prefix: str = "") -> str | None:
        if self._token is None:
            return None
        digest = hmac.digest(self._token.encode(), about.encode(), "sha256")
        return prefix + base64.urlsafe_b64encode(digest[:18]).decode()

    def require_seat(self, request: Request, game_id: str | None) -> int | None:
        """Check as `require` does, but also take a seat's key, and then return that seat."""
        found = re.match(r"[1-9]\d{0,3}(?=\.)", _bearer(request), re.ASCII)
        if found and game_id and shows(request, self.scorer_key(game_id, int(found[0]))):
            return int(found[0])
        self.require(request, game_id)
        return None

    def allows(self, request: Request, game_id: str | None = None) -> bool:
        try:
            self.require(request, game_id)
        except NotAllowed:
            return False
        return True

    def require(self, request: Request, game_id: str | None = None) -> None:
        """Refuse a request that has neither the token nor, if a game is given, its scorer key."""
        if self._token is None:
            if origin := _other_site(request.headers):
                detail = f"With no token, the page at {origin} may only read. Set one with --token."
                raise NotAllowed(detail, code="foreign_request")
            return
        needed = "this game's scorer key or the token" if game_id else "the service's token"
        if not shows(request, self._token, game_id and self.scorer_key(game_id)):
            raise refusal_of(request, needed, "token_needed", "wrong_token", game=game_id)


def shows(request: Request, *secrets: str | None) -> bool:
    """Whether a request has one of these secrets as its bearer token."""
    offered = _bearer(request).encode("latin-1")
    return any(hmac.compare_digest(offered, secret.encode()) for secret in secrets if secret)


def refusal_of(
    request: Request, needed: str, if_none: str, if_wrong: str, **params: Any
) -> NotAllowed:
    """Return the error for a request that lacks what is needed, with one of two codes."""
    if _bearer(request):
        return NotAllowed(f"That is not {needed}.", code=if_wrong, **params)
    return Unidentified(
        f"This needs {needed}, as Authorization: Bearer. "
        "A command takes --token or SCORELOG_TOKEN, and a Client takes token=.",
        code=if_none,
        **params,
    )


def _bearer(request: Request) -> str:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return given.strip() if scheme.lower() == "bearer" else ""


def for_seat(commands: object, seat: int) -> object:
    """Return a request's commands as those of one seat, whose turn the game then checks."""
    if isinstance(commands, list):
        return [for_seat(it, seat) if isinstance(it, dict) else it for it in commands]
    if not isinstance(commands, dict):
        return commands  # It is refused when it is parsed.
    if commands.get("seat") not in (None, seat) or commands.get("type") in ("void", "rename"):
        raise only_for_seat(seat)
    return commands | {"seat": seat}


def only_for_seat(seat: int) -> NotAllowed:
    detail = f"This key is good only for the moves of seat {seat}."
    return NotAllowed(detail, code="only_own_seat", seat=seat)


class OnlyThisMachine:
    """Middleware that, with no token, keeps out other sites that a browser here has open.

    `Origin` shows a request that they make directly, and `Host` one by DNS rebinding.
    """

    def __init__(self, app: ASGIApp, origins: Sequence[str] = ()) -> None:
        self._app = app
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _foreign(Headers(scope=scope), self._origins) if scope["type"] == "http" else None
        if refusal is None:
            return await self._app(scope, receive, send)
        detail = f"With no token, scorelog answers only this machine, and not the {refusal}."
        return await problem(403, detail, code="foreign_request")(scope, receive, send)


def is_loopback(host: str) -> bool:
    try:
        return host in ("localhost", "127.0.0.1") or ip_address(host).is_loopback
    except ValueError:
        return False


def _foreign(headers: Headers, allowed: Sequence[str]) -> str | None:
    host, origin = headers.get("host", ""), _other_site(headers)
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local:
        return f"Host {host}"
    return f"Origin {origin}" if origin and {origin, "*"}.isdisjoint(allowed) else None


def _other_site(headers: Headers) -> str | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    return None if origin in (None, f"http://{host}", f"https://{host}") else origin or "null"
