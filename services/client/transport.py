"""HTTP for the client: sending again, paging, reconnecting, and problems as exceptions."""

import json
import logging
import re
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any
from urllib.parse import quote

import httpx

from scorelog.domain.errors import Malformed, NotFound, Unavailable
from scorelog.services.base.logs import one_line
from scorelog.services.base.problems import as_error
from scorelog.services.client.replies import Json

log = logging.getLogger(__name__)


class Transport:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.url = url.rstrip("/") if "://" in url else f"http://{url.rstrip('/')}"
        self._patience = patience
        try:
            self._http = httpx.Client(
                base_url=f"{self.url}/api/v1",
                headers={"Authorization": f"Bearer {token}"} if token else None,
                timeout=httpx.Timeout(60, connect=5),
            )
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Malformed(
                f'The address "{url}" or the token cannot be used: {error}',
                code="bad_address",
                url=url,
            ) from None

    def close(self) -> None:
        self._http.close()

    def live_lines(self, path: str, headers: dict[str, str], **query: object) -> Iterator[bytes]:
        """The lines of a live reply. Once it has connected, it connects again for ever."""
        parts: Json = {"headers": headers, "params": given(query), "stream": True}
        connected = False
        while True:
            try:
                with closing(self.send("GET", path, **parts)) as response:
                    connected = True
                    yield from lines_in(response.iter_bytes())
            except (httpx.TransportError, Unavailable):
                if not connected:
                    raise
            time.sleep(0.2)

    def download(self, path: str, **query: object) -> Iterator[bytes]:
        with closing(self.send("GET", path, params=given(query), stream=True)) as response:
            try:
                yield from response.iter_bytes()
            except httpx.TransportError as error:
                detail = f"The download was cut off: {error}"
                raise Unavailable(detail, code="export_cut_off", cause=str(error)) from None

    def pages(self, path: str, **query: object) -> Iterator[Any]:
        while True:
            page = self.get(path, **query)
            if "cursor" not in query:
                log_warnings(page)
            yield from page["items"]
            if not page["next"]:
                return
            query |= {"cursor": page["next"], "fresh": None}

    def get(self, path: str, **query: object) -> Any:
        return self.send("GET", path, params=given(query)).json()

    def write(
        self, path: str, body: object, key: str | None = None, method: str = "POST", **query: object
    ) -> Any:
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise Malformed("An idempotency key is printable ASCII.", code="bad_key")
        headers = {"Idempotency-Key": key or secrets.token_urlsafe(12)}
        text = json.dumps(body).encode()
        return self.send(method, path, content=text, headers=headers, params=given(query)).json()

    def send(
        self, method: str, path: str, *, resend: bool = True, stream: bool = False, **parts: Any
    ) -> httpx.Response:
        deadline = time.monotonic() + (self._patience if resend else 0)
        pauses = pauses_from(0.05, 1)
        while True:
            try:
                return self._exchange(self._http.build_request(method, path, **parts), stream)
            except Unavailable:
                if time.monotonic() >= deadline:
                    raise
            time.sleep(next(pauses))

    def _exchange(self, request: httpx.Request, stream: bool) -> httpx.Response:
        try:
            response = self._http.send(request, stream=stream)
            if response.is_success:
                return response
            response.read()
        except httpx.TransportError as error:
            raise Unavailable(
                f"No scorelog answers at {self.url}: {error}",
                code="no_answer",
                url=self.url,
                cause=str(error),
            ) from None
        if response.headers.get("content-type") != "application/problem+json":
            raise Unavailable(
                f"{self.url} answers {response.status_code}, and not as scorelog does.",
                code="not_scorelog",
                url=self.url,
                status=response.status_code,
            )
        raise as_error(response.json())


def log_warnings(reply: Json) -> Json:
    """Pass on what the service says beside an answer, for which a method's result has no place."""
    for warning in reply.get("warnings", ()):
        log.warning(one_line(warning))
    return reply


def path_of(id: str, kind: str = "game") -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", id):
        params: Json = {kind: id}
        raise NotFound(
            f"There is no {kind} {id!r}: only letters, digits, _ and - can name one.",
            code=f"no_such_{kind}",
            **params,
        )
    return f"/{kind}s/{id}"


def step_of(text: str) -> str:
    """Return any text as one step of a path. Dots are escaped too, or ".." would go up a step."""
    return quote(text, safe="", errors="replace").replace(".", "%2E")


def given(query: Mapping[str, Any]) -> Json:
    return {name: value for name, value in query.items() if value is not None}


def lines_in(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Split at line feeds only: httpx would also split at separators that a name may hold."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines


def pauses_from(pause: float, longest: float) -> Iterator[float]:
    while True:
        yield pause
        pause = min(pause * 1.5, longest)
