"""Other programs following the store."""

import json
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx
import pytest

from scorelog.domain.errors import Malformed, Unidentified
from scorelog.services.client import Client
from tests.support.processes import SCORELOG, Process, Service, environment, eventually, scorelog
from tests.support.stories import match, point, points

SITE = "http://localhost:5173"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("feed") / "data", "--allow-origin", f"{SITE}/") as running:
        yield running


def test_the_feed_is_filtered_and_carries_views_and_players(api):
    client = api.client
    ann = client.register("Ann")["id"]
    game = client.open(**match("GAME"), commands=points("1111"))
    client.open("dice")
    events = list(client.feed(game=game["id"], with_game=True))
    assert [(event["version"], event["view"]) for event in events] == [
        (n, game) for n in range(1, 6)
    ]
    assert {event["kind"] for event in client.feed(kind="dice")} == {"dice"}
    [registered] = client.feed(kind="player", with_game=True)
    assert (registered["game"], registered["view"]["state"]["name"]) == (ann, "Ann")
    assert not any("view" in event or event["kind"] == "player" for event in client.feed())
    with pytest.raises(Malformed, match='Did you mean "tennis"'):
        next(client.feed(kind="tenis", follow=True, name="typo"))
    with pytest.raises(Malformed, match="beyond the end"):
        next(client.feed("9999999999999-0.1", follow=True))
    assert "beyond the end" in api.http.get("/feed?cursor=9999999999999-0.1").json()["warnings"][0]
    assert list(client.followers()) == []


def test_the_live_feed_resumes_from_the_last_events_id(api):
    game = api.client.open(**match(), commands=points("11"))["id"]
    first, second, third = api.client.feed(game=game)
    query, headers = {"game": game, "cursor": first["cursor"]}, {"Last-Event-ID": second["cursor"]}
    with api.http.stream("GET", "/feed/live", params=query, headers=headers) as response:
        lines = (line for line in response.iter_lines() if line.startswith(("id", "data")))
        assert (next(lines), json.loads(next(lines)[6:])) == (f"id: {third['cursor']}", third)
        api.client.submit(game, point(2))
        assert json.loads(list(islice(lines, 2))[1][6:])["version"] == 4


def test_a_named_follower_goes_on_where_it_stopped_and_shows_in_the_status(api):
    def versions():
        lines = api.run("feed", "--as", "board", "--game", game).stdout.splitlines()
        return [json.loads(line)["version"] for line in lines]

    game = api.client.open(**match(), commands=points("11"))["id"]
    assert (versions(), versions()) == ([1, 2, 3], [])
    api.client.submit(game, points("22"))
    [follower] = api.client.status()["followers"]
    assert (follower["name"], follower["behind"]) == ("board", 2)
    assert 'scorelog_follower_behind{follower="board"} 2.0' in httpx.get(f"{api.url}/metrics").text
    with pytest.raises(ZeroDivisionError):
        [1 / (event["version"] - 5) for event in api.client.feed(game=game, name="board")]
    assert versions() == [5]
    assert api.json("followers", "--forget", "board") == {"items": []}


def test_a_follower_that_reads_nothing_holds_up_nobody(api):
    with socket.create_connection(("127.0.0.1", httpx.URL(api.url).port)) as idle:
        idle.sendall(b"GET /api/v1/feed/live?with=game HTTP/1.1\r\nHost: localhost\r\n\r\n")
        game = api.client.open(**match("GAME"), commands=points("12" * 4_000))["id"]
        events = api.client.feed(game=game, follow=True)
        assert len(list(islice(events, 8_001))) == 8_001
        api.client.submit(game, point(1))
        assert next(events)["version"] == 8_002


@pytest.mark.parametrize("with_redis", [True, False])
def test_a_named_follower_misses_nothing_while_it_and_the_service_restart(tmp_path, with_redis):
    output, over = tmp_path / "followed", threading.Event()

    def followed():
        *lines, _ = output.read_text().split("\n")
        return [json.loads(line)["version"] for line in lines]

    def await_more():
        seen = max(followed(), default=0)
        eventually(lambda: max(followed(), default=0) > seen + 20, 60)

    with (
        Service(tmp_path / "data", with_redis=with_redis, token="s3cret") as service,
        Client(service.url, service.token, patience=60) as client,
        ThreadPoolExecutor() as threads,
        output.open("a") as out,
    ):

        def write():
            while not over.wait(0.005):
                game = client.submit("d", {"type": "roll"})
            return game["version"]

        with Client(service.url) as stranger, pytest.raises(Unidentified):
            next(stranger.feed(name="board"))
        client.open("dice", id="d")
        writing = threads.submit(write)
        env = environment(SCORELOG_URL=service.url, SCORELOG_TOKEN=service.token)
        try:
            with Process(
                [SCORELOG, "feed", "--follow", "--as", "board"], env=env, stdout=out
            ) as follower:
                await_more()
                service.kill()
                service.start()
                await_more()
                seen = followed()
                assert seen == list(range(1, len(seen) + 1))
                for stop in (signal.SIGTERM, signal.SIGKILL):
                    follower.process.send_signal(stop)
                    follower.process.wait(30)
                    service.kill()
                    service.start()
                    follower.start()
                    await_more()
                over.set()
                last = writing.result()
                eventually(lambda: [f["behind"] for f in client.followers()] == [0])
        finally:
            over.set()
    assert sorted(set(followed())) == list(range(1, last + 1))
    assert len(followed()) - last <= 101


def test_a_followers_cursor_moves_from_the_journal_into_redis(tmp_path):
    def run(*args, with_redis):
        return scorelog(*args, "--data", tmp_path, with_redis=with_redis).stdout

    run("dice", "roll", with_redis=False)
    assert len(run("feed", "--as", "board", with_redis=False).splitlines()) == 2
    run("open", "dice", with_redis=True)
    assert len(run("feed", "--as", "board", with_redis=True).splitlines()) == 1


def test_a_game_is_shown_as_of_a_time(api):
    game = api.client.open(**match())
    api.client.submit(game["id"], point(1))
    assert api.json("show", game["id"], "--as-of", game["opened_at"]) == game
    assert api.http.get(f"/games/{game['id']}?as_of=2999-05-23T14:30+02:00").json()["version"] == 2
    for time, because in (("2001-01-01", "had not been opened"), ("noon", "Write it like")):
        assert because in api.run("show", game["id"], "--as-of", time).stderr


def test_an_allowed_site_may_read_and_with_no_token_do_no_more(api, service):
    def ask(of, method, path, origin=SITE, **headers):
        response = of.http.request(method, path, headers={"Origin": origin} | headers)
        return response.status_code, response.headers.get("access-control-allow-origin")

    assert ask(api, "GET", "/games") == (200, SITE)
    assert ask(api, "GET", "/games/nope") == (404, SITE)
    assert ask(api, "OPTIONS", "/games", **{"Access-Control-Request-Method": "GET"}) == (200, SITE)
    assert ask(api, "POST", "/games") == ask(api, "GET", "/export") == (403, SITE)
    assert (
        ask(api, "GET", "/games", "http://other.test")
        == ask(service, "GET", "/games")
        == (403, None)
    )
    assert (
        "is not an origin" in scorelog("serve", "--allow-origin", "localhost", COLUMNS="200").stderr
    )


def test_head_answers_as_get_does_on_every_route(api):
    api.client.open(**match("GAME", id="head"), commands=points("1111"))
    api.client.value("careers", "Ann", fresh=True)
    paths = httpx.get(f"{api.url}/openapi.json").json()["paths"]
    given = {"id": "head", "name": "careers", "key": "Ann", "player": "Ann"}
    for path in [
        "/",
        "/docs",
        "/assets/favicon.svg",
        *(p.format(**given) for p in paths if "get" in paths[p]),
    ]:
        with api.http.stream("GET", api.url + path) as got:
            head = api.http.head(api.url + path)
        assert (head.status_code, head.content) == (got.status_code, b""), path
        assert head.headers["content-type"] == got.headers["content-type"], path
    assert api.http.head("/jobs").status_code == 405
    eventually(lambda: "scorelog_live_viewers 0.0" in httpx.get(f"{api.url}/metrics").text)
    assert "Traceback" not in api.log.read_text()
