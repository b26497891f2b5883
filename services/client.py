"""A client for a running service. It raises the errors of `scorelog.domain.errors`."""

import json
import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import IO, Any, NotRequired, Self, TypedDict
from urllib.parse import quote

import httpx

from scorelog.domain.errors import Malformed, NotFound, Refused, Unavailable
from scorelog.services.api.statuses import as_error

Json = dict[str, Any]

WORKER_PATIENCE_SECONDS = 15


class Game(TypedDict):
    id: str
    kind: str
    version: int
    finished: bool
    opened_at: str
    state: Json
    stuck: NotRequired[str]
    scorer_key: NotRequired[str]


class Event(TypedDict):
    version: int
    type: str
    at: str
    command: int
    schema: int
    data: Json
    hash: str


class FeedEvent(Event):
    game: str
    cursor: str


class Player(TypedDict):
    id: str
    name: str
    gender: str | None
    skill: str
    record: dict[str, dict[str, int]]


class Client:
    """A request that meets no answer or a 503 is sent again for `patience` seconds.

    Every write carries an idempotency key, so that it still counts once.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", token: str | None = None, patience: float = 10
    ) -> None:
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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def open(self, kind: str, *, key: str | None = None, **options: object) -> Game:
        game: Game = self._write("/games", {"kind": kind, **options}, key)
        return game

    def submit(
        self,
        game_id: str,
        command: Mapping[str, object] | Sequence[Mapping[str, object]],
        *,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Game:
        path = f"{_path(game_id)}/commands"
        game: Game = self._write(path, command, key, expected_version=expected_version)
        return game

    def undo(self, game_id: str, *, expected_version: int | None = None) -> Game:
        return self.submit(game_id, {"type": "undo"}, expected_version=expected_version)

    def game(self, game_id: str, *, min_version: int | None = None, at: int | None = None) -> Game:
        game: Game = self._get(_path(game_id), min_version=min_version, at=at)
        return game

    def games(
        self, *, kind: str | None = None, finished: bool | None = None, player: str | None = None
    ) -> Iterator[Game]:
        return self._pages("/games", kind=kind, finished=finished, player=player, limit=200)

    def events(self, game_id: str) -> Iterator[Event]:
        return self._pages(f"{_path(game_id)}/events")

    def feed(self, cursor: str | None = None) -> Iterator[FeedEvent]:
        return self._pages("/feed", cursor=cursor, limit=1000)

    def follow(self, game_id: str) -> Iterator[Game]:
        """The game now and after each change, across broken connections, until it is left."""
        path = f"{_path(game_id)}/live"
        headers: dict[str, str] = {}
        while True:
            try:
                with closing(self._send("GET", path, headers=headers, stream=True)) as response:
                    for line in _lines(response):
                        if line.startswith(b"data: "):
                            game: Game = json.loads(line[6:])
                            headers["Last-Event-ID"] = str(game["version"])
                            yield game
            except (httpx.TransportError, Unavailable):
                if not headers:
                    raise
            time.sleep(0.2)

    def register(self, name: str, *, gender: str | None = None, skill: str = "middle") -> Player:
        player: Player = self._write("/players", {"name": name, "gender": gender, "skill": skill})
        return player

    def player(self, player_id: str) -> Player:
        player: Player = self._get(_path(player_id, "player"))
        return player

    def players(self) -> Iterator[Player]:
        return self._pages("/players")

    def projections(self) -> Iterator[Json]:
        """The projections across games, and how far behind each is."""
        return self._pages("/projections")

    def projection(self, name: str, *, fresh: bool = False) -> Iterator[Json]:
        """Each `{"key", "value"}`. With `fresh`, they hold all that is stored by now."""
        return self._pages(_path(name, "projection"), fresh=fresh, limit=1000)

    def value(self, name: str, key: str, *, fresh: bool = False) -> Any:
        """A projection's value under one key."""
        # Dots are escaped too, or a key like ".." would be taken for a step in the path.
        step = quote(key, safe="", errors="replace").replace(".", "%2E")
        return self._get(f"{_path(name, 'projection')}/{step}", fresh=fresh)["value"]

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Use any route under /api/v1, such as a plug-in's. Only a GET is sent again."""
        parts: Json = {"json": body, "params": _given(query), "resend": method == "GET"}
        return self._send(method, path, **parts).json()

    def points(self, game_id: str) -> list[Json]:
        return list(self._get(f"{_path(game_id)}/points")["items"])

    def points_csv(self, game_id: str) -> bytes:
        return self._send("GET", f"{_path(game_id)}/points.csv").content

    def equity(self, hands: Sequence[str], **options: object) -> Json:
        return dict(self._send("POST", "/poker/equity", json={"hands": hands, **options}).json())

    def advice(self, game_id: str) -> Json:
        return dict(self._get(f"{_path(game_id)}/advice"))

    def review(self, game_id: str) -> Json:
        return dict(self._get(f"{_path(game_id)}/review"))

    def scorer_key(self, game_id: str) -> str | None:
        key: str | None = self._get(f"{_path(game_id)}/key")["scorer_key"]
        return key

    def status(self) -> Json:
        return dict(self._get("/status"))

    def export(self, into: IO[bytes], game_id: str | None = None) -> None:
        """Write a full backup, or one game's receipt."""
        path = f"{_path(game_id)}/receipt" if game_id else "/export"
        with closing(self._send("GET", path, stream=True)) as response:
            try:
                into.writelines(response.iter_bytes())
            except httpx.TransportError as error:
                raise Unavailable(
                    f"The export was cut off: {error}", code="export_cut_off", cause=str(error)
                ) from None

    def restore(self, file: IO[bytes]) -> Json:
        parts: Json = {"content": _chunks(file), "resend": False, "timeout": None}
        return dict(self._send("POST", "/restore", **parts).json())

    def upload(self, file: IO[bytes]) -> str:
        return str(self._send("POST", "/uploads", content=_chunks(file), resend=False).json()["id"])

    def run(
        self, job: Mapping[str, object], progress: Callable[[int, int], None] | None = None
    ) -> Any:
        """Start a job, wait for it, and return its result.

        A job that turns its input down raises `Refused`, and one that breaks raises `Crashed`.
        """
        report = self._send("POST", "/jobs", json=job, resend=False).json()
        deadline = time.monotonic() + WORKER_PATIENCE_SECONDS
        for pause in _pauses(0.01, 0.1):
            if progress:
                progress(report["progress"]["done"], report["progress"]["total"])
            if report["status"] == "finished":
                break
            if report["status"] == "failed":
                problem = report.get("problem") or {"status": 409, "detail": report["error"]}
                raise as_error(problem, Refused if problem["status"] < 500 else None)
            if report["status"] == "queued" and time.monotonic() > deadline:
                self._require_worker(report["id"])
            time.sleep(pause)
            report = self._get(f"/jobs/{report['id']}")
        return report["result"]

    def _require_worker(self, job_id: str) -> None:
        if not self.status()["queues"]["scorelog-long"]["workers"]:
            raise Unavailable(
                f"No worker is running. The job {job_id} waits until one is.",
                code="no_worker",
                job=job_id,
            )

    def _pages(self, path: str, **query: object) -> Iterator[Any]:
        while True:
            page = self._get(path, **query)
            yield from page["items"]
            if not page["next"]:
                return
            query |= {"cursor": page["next"], "fresh": None}

    def _get(self, path: str, **query: object) -> Any:
        return self._send("GET", path, params=_given(query)).json()

    def _write(self, path: str, body: object, key: str | None = None, **query: object) -> Any:
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise Malformed("An idempotency key is printable ASCII.", code="bad_key")
        headers = {"Idempotency-Key": key or secrets.token_urlsafe(12)}
        text = json.dumps(body).encode()
        return self._send("POST", path, content=text, headers=headers, params=_given(query)).json()

    def _send(
        self, method: str, path: str, *, resend: bool = True, stream: bool = False, **parts: Any
    ) -> httpx.Response:
        deadline = time.monotonic() + (self._patience if resend else 0)
        pauses = _pauses(0.05, 1)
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


def _path(id: str, kind: str = "game") -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", id):
        params: Json = {kind: id}
        raise NotFound(f"There is no {kind} {id!r}.", code=f"no_such_{kind}", **params)
    return f"/{kind}s/{id}"


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 16), b"")


def _given(query: Mapping[str, Any]) -> Json:
    return {name: value for name, value in query.items() if value is not None}


def _lines(response: httpx.Response) -> Iterator[bytes]:
    """Split at line feeds only: httpx would also split at separators that a name may hold."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines


def _pauses(pause: float, longest: float) -> Iterator[float]:
    while True:
        yield pause
        pause = min(pause * 1.5, longest)
