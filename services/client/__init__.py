"""A client for a running service. It raises the errors of `scorelog.domain.errors`."""

import json
import secrets
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from typing import IO, Any

import httpx

from scorelog.domain.errors import Refused, ScorelogError, Unavailable
from scorelog.services.base.problems import as_error
from scorelog.services.client.following import read_feed
from scorelog.services.client.replies import Event, FeedEvent, Game, Json, Player
from scorelog.services.client.transport import (
    Transport,
    given,
    lines_in,
    log_warnings,
    path_of,
    pauses_from,
    step_of,
)

__all__ = ["Client", "Event", "FeedEvent", "Game", "Json", "Player"]

WORKER_PATIENCE_SECONDS = 15

Commands = Mapping[str, object] | Sequence[Mapping[str, object]]
AnyOf = str | Sequence[str] | None
"""A filter's value, or several of which any will do."""


class Client(AbstractContextManager["Client"]):
    """A client of a running service. It resends for `patience` seconds at no answer or a 503.

    Every write carries an idempotency key, so that it still counts once.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", token: str | None = None, patience: float = 10
    ) -> None:
        self._http = Transport(url, token, patience)
        self.url = self._http.url

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def open(self, kind: str, *, key: str | None = None, **options: object) -> Game:
        return self._http.write("/games", {"kind": kind, **options}, key)

    def submit(
        self,
        game_id: str,
        command: Commands,
        *,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Game:
        path = f"{path_of(game_id)}/commands"
        return self._http.write(path, command, key, expected_version=expected_version)

    def undo(self, game_id: str, *, expected_version: int | None = None) -> Game:
        return self.submit(game_id, {"type": "undo"}, expected_version=expected_version)

    def void(self, game_id: str) -> Game:
        return self.submit(game_id, {"type": "void"})

    def rename(self, game_id: str, old: str, new: str) -> Game:
        return self.submit(game_id, {"type": "rename", "from": old, "to": new})

    def game(
        self,
        game_id: str,
        *,
        min_version: int | None = None,
        at: int | None = None,
        as_of: datetime | str | None = None,
    ) -> Game:
        time = as_of.isoformat() if isinstance(as_of, datetime) else as_of
        return self._http.get(path_of(game_id), min_version=min_version, at=at, as_of=time)

    def games(
        self,
        *,
        kind: AnyOf = None,
        finished: bool | None = None,
        player: AnyOf = None,
        **filters: object,
    ) -> Iterator[Game]:
        """List games. It takes every filter of `GET /games`, with `from_` for `from`."""
        query = _query(filters) | {"kind": kind, "finished": finished, "player": player}
        return self._http.pages("/games", **query, limit=200)

    def tables(self) -> Iterator[Json]:
        """The tables that `table` can write, with their columns."""
        return self._http.pages("/tables")

    def table(self, name: str, into: IO[bytes], **filters: object) -> None:
        """Write a table as CSV, for the games that `games` would give."""
        into.writelines(self._http.download(f"{path_of(name, 'table')}.csv", **_query(filters)))

    def rows(self, name: str, **filters: object) -> Iterator[Json]:
        """Read a table a row at a time, for the games that `games` would give."""
        chunks = self._http.download(f"{path_of(name, 'table')}.jsonl", **_query(filters))
        return map(json.loads, lines_in(chunks))

    def events(self, game_id: str) -> Iterator[Event]:
        return self._http.pages(f"{path_of(game_id)}/events")

    def feed(
        self,
        cursor: str | None = None,
        *,
        kind: AnyOf = None,
        game: AnyOf = None,
        with_game: bool = False,
        follow: bool = False,
        name: str | None = None,
    ) -> Generator[FeedEvent, None, None]:
        """Events in the order in which they were stored, each once, from after `cursor`.

        With `follow` it waits for more, across broken connections, until it is left. With a `name`
        the store keeps the cursor: an event counts as dealt with once the next one is asked for.
        """
        query = {"kind": kind, "game": game, "with": "game" if with_game else None}
        return read_feed(self._http, cursor, query, follow, name)

    def outcomes(
        self,
        cursor: str | None = None,
        *,
        kind: AnyOf = None,
        game: AnyOf = None,
        follow: bool = False,
        name: str | None = None,
    ) -> Generator[Json, None, None]:
        """Each change of a game's outcome, as a webhook has it. It is followed as `feed` is."""
        return read_feed(
            self._http, cursor, {"kind": kind, "game": game}, follow, name, "/outcomes"
        )

    def kinds(self) -> Iterator[Json]:
        """The kinds of game, with the JSON Schemas of their openings and commands."""
        return self._http.pages("/kinds")

    def followers(self) -> Iterator[Json]:
        """The named followers, and how far behind each is."""
        return self._http.pages("/followers")

    def forget_follower(self, name: str) -> Json:
        return self.call("DELETE", path_of(name, "follower"))

    def follow(self, game_id: str) -> Iterator[Game]:
        """The game now and after each change, across broken connections, until it is left."""
        headers: dict[str, str] = {}
        for line in self._http.live_lines(f"{path_of(game_id)}/live", headers):
            if line.startswith(b"data: "):
                game: Game = json.loads(line[6:])
                headers["Last-Event-ID"] = str(game["version"])
                yield game

    def register(self, name: str, *, gender: str | None = None, skill: str = "middle") -> Player:
        return self._http.write("/players", {"name": name, "gender": gender, "skill": skill})

    def player(self, player_id: str) -> Player:
        """Read a player by id or by name, as the three methods below also take them."""
        return self._http.get(f"/players/{step_of(player_id)}")

    def change_player(self, player_id: str, **changes: str | None) -> Player:
        return self._http.write(f"/players/{step_of(player_id)}", changes, method="PATCH")

    def merge_player(self, player_id: str, other: str) -> Player:
        return self._http.write(f"/players/{step_of(player_id)}/merge", {"with": other})

    def undo_player(self, player_id: str) -> Player:
        return self._http.write(f"/players/{step_of(player_id)}/undo", {})

    def member_key(self, player_id: str) -> str | None:
        """Return the key with which a registered player plays their own fixtures."""
        return self._http.get(f"/players/{step_of(player_id)}/key")["key"]

    def revoke_member_key(self, player_id: str) -> str | None:
        """Make a player's key stop working, and return their new one."""
        return self._http.write(f"/players/{step_of(player_id)}/key", {}, method="DELETE")["key"]

    def erase_player(self, name_or_id: str, *, dry_run: bool = False) -> Json:
        """Erase a person for good, and wait until that is done. Returns what it has touched."""
        path, key = f"/players/{step_of(name_or_id)}/erase", secrets.token_urlsafe(12)
        report = latest = self._http.write(path, {}, key, dry_run=dry_run)
        while not (dry_run or latest["done"]):
            self._require_worker("that erases")
            latest = self._http.write(path, {}, key)
        return report | {"done": latest["done"], "left": latest["left"]}

    def watch_key(
        self, game_id: str | None = None, *, competition: str | None = None
    ) -> str | None:
        """Return the key that only watches one game or competition of a private service."""
        of = path_of(competition, "competition") if competition else path_of(game_id or "")
        return self._http.get(f"{of}/watch-key")["key"]

    def players(self) -> Iterator[Player]:
        return self._http.pages("/players")

    def create_competition(
        self, name: str, kind: str, *, key: str | None = None, **plan: object
    ) -> Json:
        """Make a competition of `groups`, a `knockout` or both, as `POST /competitions` does."""
        return self._http.write("/competitions", {"name": name, "kind": kind, **plan}, key)

    def competition(self, id: str) -> Json:
        return self._http.get(path_of(id, "competition"))

    def competitions(self, **filters: object) -> Iterator[Json]:
        """List competitions. It takes every filter of `GET /competitions`."""
        return self._http.pages("/competitions", **filters)

    def organise(
        self,
        id: str,
        command: Commands,
        *,
        expected_version: int | None = None,
        key: str | None = None,
    ) -> Json:
        """Send an organiser's command, such as a withdrawal, and return the competition."""
        path = f"{path_of(id, 'competition')}/commands"
        return self._http.write(path, command, key, expected_version=expected_version)

    def play_fixture(
        self,
        id: str,
        fixture: str,
        command: Commands = (),
        *,
        date: object = None,
        side1: str | None = None,
        side2: str | None = None,
        key: str | None = None,
    ) -> Game:
        """Send a command or a list to a fixture's game, which is opened if need be."""
        path = path_of(id, "competition") + path_of(fixture, "fixture")
        return self._http.write(
            path, command, key, date=date and str(date), side1=side1, side2=side2
        )

    def next_league(self, id: str, name: str, move: int = 1, *, new_id: str | None = None) -> Json:
        path = f"{path_of(id, 'competition')}/next"
        return self._http.write(path, {"name": name, "move": move, "id": new_id})

    def follow_competition(self, id: str) -> Iterator[Json]:
        """Yield a competition now and after each change, until it is left."""
        lines = self._http.live_lines(f"{path_of(id, 'competition')}/live", {})
        return (json.loads(line[6:]) for line in lines if line.startswith(b"data: "))

    def projections(self) -> Iterator[Json]:
        """The projections across games, and how far behind each is."""
        return self._http.pages("/projections")

    def projection(self, name: str, *, fresh: bool = False) -> Iterator[Json]:
        """List each `{"key", "value"}`. With `fresh`, they hold all that is stored by now."""
        return self._http.pages(path_of(name, "projection"), fresh=fresh, limit=1000)

    def value(self, name: str, key: str, *, fresh: bool = False) -> Any:
        """A projection's value under one key."""
        path = f"{path_of(name, 'projection')}/{step_of(key)}"
        return log_warnings(self._http.get(path, fresh=fresh))["value"]

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Use any route under /api/v1, such as a plug-in's. Only a GET is sent again."""
        path, _, written = path.partition("?")
        params = httpx.QueryParams(written).merge(given(query))
        parts: Json = {"json": body, "params": params, "resend": method == "GET"}
        return self._http.send(method, path, **parts).json()

    def points(self, game_id: str) -> list[Json]:
        return list(self._http.get(f"{path_of(game_id)}/points")["items"])

    def points_csv(self, game_id: str) -> bytes:
        return self._http.send("GET", f"{path_of(game_id)}/points.csv").content

    def equity(self, hands: Sequence[str], **options: object) -> Json:
        return self._http.send("POST", "/poker/equity", json={"hands": hands, **options}).json()

    def advice(self, game_id: str) -> Json:
        return self._http.get(f"{path_of(game_id)}/advice")

    def review(self, game_id: str) -> Json:
        return self._http.get(f"{path_of(game_id)}/review")

    def roll(self) -> Json:
        """Five dice and their outcomes. Nothing is stored."""
        return self._http.get("/dice/roll")

    def ratings_of(self, player: str) -> Iterator[Json]:
        """A player's tennis rating after each of their matches."""
        return self._http.pages(f"/ratings/{step_of(player)}", fresh=True)

    def scorer_key(self, game_id: str, seat: int | None = None) -> str | None:
        return self._http.get(f"{path_of(game_id)}/key", seat=seat)["scorer_key"]

    def status(self) -> Json:
        return self._http.get("/status")

    def signing_key(self) -> str | None:
        """The public key against which this service's receipts and exports verify."""
        return self._http.get("/signing-key")["key"]

    def export(
        self, into: IO[bytes], game_id: str | None = None, *, competition: str | None = None
    ) -> int:
        """Write a full backup, or a game's or competition's receipt. Returns how many events."""
        tail = b""
        of = path_of(competition, "competition") if competition else game_id and path_of(game_id)
        path = f"{of}/receipt" if of else "/export"
        for chunk in self._http.download(path):
            into.write(chunk)
            tail = (tail + chunk)[-4096:]
        return int(json.loads(tail.splitlines()[-1])["count"])

    def restore(self, file: IO[bytes]) -> Json:
        parts: Json = {"content": _chunks(file), "resend": False, "timeout": None}
        return self._http.send("POST", "/restore", **parts).json()

    def upload(self, file: IO[bytes]) -> str:
        return self._http.send("POST", "/uploads", content=_chunks(file), resend=False).json()["id"]

    def run(
        self,
        job: Mapping[str, object],
        progress: Callable[[int, int], None] | None = None,
        *,
        key: str | None = None,
    ) -> Any:
        """Start a job, wait for it, and return its result. Ctrl-C cancels it.

        A job that turns its input down raises `Refused`, and one that breaks raises `Crashed`.
        """
        report = self._http.write("/jobs", job, key)
        try:
            return self._outcome(report, progress)
        except KeyboardInterrupt:
            with suppress(ScorelogError):
                self.cancel(report["id"])
            raise

    def cancel(self, job_id: str) -> Json:
        """Stop a long job, and return its report."""
        return self.call("DELETE", path_of(job_id, "job"))

    def _outcome(self, report: Json, progress: Callable[[int, int], None] | None) -> Any:
        deadline, warned = time.monotonic() + WORKER_PATIENCE_SECONDS, False
        for pause in pauses_from(0.01, 0.1):
            if progress:
                progress(report["progress"]["done"], report["progress"]["total"])
            if report["status"] == "finished":
                break
            if report["status"] == "failed":
                problem = report.get("problem") or {"status": 409, "detail": report["error"]}
                raise as_error(problem, Refused if problem["status"] < 500 else None)
            if report["status"] == "queued" and time.monotonic() > deadline:
                status = self._require_worker(report["id"])
                if status.get("suspended") and not warned:
                    warned = bool(log_warnings(status))
            time.sleep(pause)
            report = self._http.get(f"/jobs/{report['id']}")
        return report["result"]

    def _require_worker(self, job_id: str) -> Json:
        if not (status := self.status())["queues"]["scorelog-long"]["workers"]:
            raise Unavailable(
                f"No worker is running. The job {job_id} waits until one is.",
                code="no_worker",
                job=job_id,
            )
        return status


def _query(filters: Mapping[str, object]) -> Json:
    return {name.removesuffix("_"): value for name, value in filters.items()}


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 16), b"")
