"""Who may write. Reading is open."""

import base64
import hmac
import re
from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from scorelog.domain.errors import Malformed, NotAllowed, Unidentified
from scorelog.services.api.http.problems import problem


class Access:
    def __init__(self, token: str | None, origins: Sequence[str] = ()) -> None:
        if token is not None and not token.strip():
            raise Malformed("An empty token would protect nothing.", code="empty_secret")
        self._token = token
        self.origins = origins
        """Other sites whose pages may read. `*` is every site."""

    @property
    def is_open(self) -> bool:
        return self._token is None

    def scorer_key(self, game_id: str, seat: int | None = None) -> str | None:
        """Derive a game's key from the token, so it is never stored and all processes agree."""
        if self._token is None:
            return None
        about = f"seat:{game_id}:{seat}" if seat else f"scorer:{game_id}"
        digest = hmac.digest(self._token.encode(), about.encode(), "sha256")
        return f"{seat}." * bool(seat) + base64.urlsafe_b64encode(digest[:18]).decode()

    def require_seat(self, request: Request, game_id: str | None) -> int | None:
        """Check as `require` does, but also take a seat's key, and then return that seat."""
        offered = request.headers.get("authorization", "")
        if found := re.fullmatch(r"(?i:bearer) +(([1-9]\d{0,3})\.[\w-]+) *", offered, re.ASCII):
            key = game_id and self.scorer_key(game_id, int(found[2]))
            if key and hmac.compare_digest(found[1], key):
                return int(found[2])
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
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not given.strip():
            raise Unidentified(
                f"This needs {needed}, as Authorization: Bearer. "
                "A command takes --token or SCORELOG_TOKEN, and a Client takes token=.",
                code="token_needed",
                game=game_id,
            )
        accepted = filter(None, (self._token, game_id and self.scorer_key(game_id)))
        offered = given.strip().encode("latin-1")
        if not any(hmac.compare_digest(offered, secret.encode()) for secret in accepted):
            raise NotAllowed(f"That is not {needed}.", code="wrong_token", game=game_id)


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
