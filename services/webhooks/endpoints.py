"""An endpoint, and one signed request to it, as standardwebhooks.com specifies."""

import asyncio
import hmac
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

import httpx

from scorelog.domain.errors import Malformed

URLS, SECRET = "SCORELOG_WEBHOOK", "SCORELOG_WEBHOOK_SECRET"
PATIENCE_SECONDS = 10
LONGEST_REPLY = 64 * 1024
SHORTEST_SECRET = 16
FOLLOWER_PREFIX = "webhook-"


@dataclass(frozen=True)
class Endpoint:
    """Its address may hold a secret too, so only its `name` is shown to callers."""

    url: str = field(repr=False)
    key: bytes = field(repr=False)

    @property
    def name(self) -> str:
        """The name of the follower that holds its cursor."""
        return FOLLOWER_PREFIX + sha256(self.url.encode()).hexdigest()[:8]

    @property
    def host(self) -> str:
        return httpx.URL(self.url).netloc.decode()

    async def post(self, http: httpx.AsyncClient, id: str, body: bytes) -> str | None:
        """Send a message, and return what went wrong if it was not accepted."""
        now = int(time.time())
        signature = hmac.digest(self.key, b"%s.%d.%s" % (id.encode(), now, body), "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(now),
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        trouble: str | None = f"It did not answer within {PATIENCE_SECONDS} seconds."
        reply = None
        try:
            async with (
                asyncio.timeout(PATIENCE_SECONDS),
                http.stream("POST", self.url, content=body, headers=headers) as reply,
            ):
                trouble = None if reply.is_success else f"It answered {reply.status_code}."
                await _drain(reply)
        except httpx.HTTPError as error:
            trouble = trouble if reply else f"It cannot be reached: {type(error).__name__}."
        except TimeoutError:
            pass
        return trouble


async def _drain(reply: httpx.Response) -> None:
    """Read a short reply, so that its connection can be used again. The status has said all."""
    with suppress(TimeoutError):
        async with asyncio.timeout(1):
            async for _ in reply.aiter_raw():
                if reply.num_bytes_downloaded > LONGEST_REPLY:
                    return


def endpoints_of(urls: Sequence[str], secret: str | None) -> list[Endpoint]:
    """Check what the operator has given. No message repeats the secret."""
    return [Endpoint(_checked(url), _key_in(secret)) for url in dict.fromkeys(urls)]


def _checked(url: str) -> str:
    with suppress(httpx.InvalidURL, ValueError):
        parts = httpx.URL(url)
        has_a_place = parts.host and 0 < (parts.port or 80) < 2**16 and not re.search(r"\s", url)
        if parts.scheme in ("http", "https") and has_a_place:
            return url
    shown = re.sub(r"//.*@", "//", url)[:80]
    detail = f'The webhook "{shown}" is no http or https address.'
    raise Malformed(detail, code="bad_webhook")


def _key_in(secret: str | None) -> bytes:
    found = re.fullmatch(r"whsec_([A-Za-z0-9+/]+)=*", (secret or "").strip())
    with suppress(ValueError):
        if found and len(key := b64decode(found[1] + "==")) >= SHORTEST_SECRET:
            return key
    problem = (
        f"is not whsec_ and at least {SHORTEST_SECRET} bytes in base64" if secret else "is not set"
    )
    way_out = "Make one with: echo whsec_$(openssl rand -base64 32)"
    raise Malformed(
        f"A webhook needs {SECRET}, which {problem}. {way_out}", code="bad_webhook_secret"
    )
