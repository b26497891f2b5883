"""Reading the feed from the client, in pages or live, and keeping a named follower's cursor."""

import json
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from scorelog.domain.errors import NotFound, Unavailable
from scorelog.services.client.replies import FeedEvent, Json
from scorelog.services.client.transport import Transport, log_warnings, path_of

START = "0-0.0"

_Step = tuple[FeedEvent | None, str]
"""An event and its cursor, or at the end of a page only the cursor that was reached."""


def read_feed(
    http: Transport,
    cursor: str | None,
    query: Json,
    follow: bool,
    name: str | None,
    path: str = "/feed",
) -> Generator[Any, None, None]:
    bookmark = _Bookmark(http, name, cursor)
    # A named follower that is killed sees at most one page again, so its pages are small.
    paged = query | {"limit": 1_000 if name is None else 100}
    steps = (
        _live(http, path, bookmark.cursor, query)
        if follow
        else _paged(http, path, bookmark.cursor, paged)
    )
    first = next(steps)
    bookmark.save(resend=True)  # Whoever may not keep a cursor learns so before the first event.
    try:
        for event, reached in chain([first], steps):
            if event:
                yield event
            bookmark.cursor = reached
            if not event:
                bookmark.try_to_save()
        bookmark.save(resend=True)
    finally:
        bookmark.try_to_save()


class _Bookmark:
    """The cursor of the last event that was dealt with. With a name, the store keeps it."""

    def __init__(self, http: Transport, name: str | None, cursor: str | None) -> None:
        self._http = http
        self._path = None if name is None else path_of(name, "follower")
        if self._path and not cursor:
            with suppress(NotFound):
                cursor = http.get(self._path)["cursor"]
        self.cursor, self._saved = cursor or START, ""

    def save(self, *, resend: bool) -> None:
        if self._path and self.cursor != self._saved:
            self._http.send("PUT", self._path, json={"cursor": self.cursor}, resend=resend)
            self._saved = self.cursor

    def try_to_save(self) -> None:
        """Save the cursor, or leave it for the next time while the service is away."""
        with suppress(Unavailable):
            self.save(resend=False)


def _paged(http: Transport, path: str, cursor: str, query: Json) -> Iterator[_Step]:
    while True:
        page = log_warnings(http.get(path, cursor=cursor, **query))
        yield from ((event, event["cursor"]) for event in page["items"])
        cursor = page.get("reached") or page["next"] or cursor
        yield None, cursor
        if not page["next"]:
            return


def _live(http: Transport, path: str, cursor: str, query: Json) -> Iterator[_Step]:
    headers: dict[str, str] = {}
    for line in http.live_lines(f"{path}/live", headers, cursor=cursor, **query):
        event = json.loads(line.removeprefix(b"data: ")) if line.startswith(b"data: ") else None
        if event or line.startswith(b": reached "):
            cursor = event["cursor"] if event else line.split()[-1].decode()
            headers["Last-Event-ID"] = cursor
            yield event, cursor
