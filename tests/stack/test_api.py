"""The HTTP contract, against `scorelog serve` with a real Redis and with none."""

import json
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from scorelog.domain.errors import Refused
from tests.support.files import SAMPLES, saved
from tests.support.processes import Service, eventually
from tests.support.stories import UNDO, match, point, points

ROLL = {"type": "roll"}


@pytest.fixture(scope="module", params=["redis", "journal"])
def api(request, tmp_path_factory):
    if request.param == "redis":
        yield request.getfixturevalue("service")
        return
    with Service(tmp_path_factory.mktemp("journal") / "data", with_redis=False) as running:
        yield running


def opened(api, body):
    response = api.http.post("/games", json=body)
    assert response.status_code == 201, response.text
    return f"/games/{response.json()['id']}"


def test_a_game_goes_in_as_commands_and_comes_out_as_a_projection(api):
    game = opened(api, match())
    assert api.http.get(game).json()["state"]["call"] == "Love-All"
    reply = api.http.post(f"{game}/commands", json=points("121212")).json()
    assert (reply["version"], reply["finished"], reply["state"]["call"]) == (7, False, "Deuce")
    assert api.http.get(game, params={"min_version": 7}).json() == reply
    assert api.http.get(game, params={"at": 2}).json()["state"]["points"] == ["15", "0"]


def test_min_version_waits_for_an_event_that_is_still_to_come(api):
    game = opened(api, match())
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(api.http.get, game, params={"min_version": 3})
        for _ in range(2):
            api.http.post(f"{game}/commands", json=point(1))
        assert waiting.result().json()["version"] == 3


def test_an_idempotency_key_makes_a_retry_harmless(api):
    headers = {"Idempotency-Key": secrets.token_hex()}
    first, again = (api.http.post("/games", json=match(), headers=headers).json() for _ in range(2))
    path = f"/games/{first['id']}/commands"
    replies = [api.http.post(path, json=point(n), headers=headers) for n in (1, 1, 2)]
    assert (again, replies[1].json()) == (first, replies[0].json())
    assert [reply.status_code for reply in replies] == [200, 200, 409]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "detail"),
    [
        ("POST", "/games", {"kind": "chess"}, 422, '"chess" is not a game'),
        ("POST", "/games", match("SET9"), 422, '"SET9" is not a tennis format'),
        ("POST", "/games", match(id="no spaces"), 422, "id is 1 to 64"),
        ("POST", "/games", match(players=["x" * 101, "Bea"]), 422, "at most 100"),
        ("POST", "/games", b"{nope", 422, "not JSON"),
        ("POST", "/games", b"[" * 5_000 + b"]" * 5_000, 422, "recursion limit"),
        ("POST", "/games", b" " * (2**20 + 1), 413, "1 MiB"),
        ("POST", "{game}/commands", point(1), 409, "The match is over"),
        (
            "POST",
            "{game}/commands?expected_version=2",
            UNDO,
            409,
            "version 2, but it is at version 5",
        ),
        ("POST", "{game}/commands", [UNDO] * 10_001, 413, "10,000 commands"),
        ("POST", "/games/nope/commands", UNDO, 404, 'no game "nope"'),
        (
            "POST",
            "/players",
            {"name": "Ann", "skill": "great"},
            422,
            "'weak', 'middle' or 'strong'",
        ),
        (
            "POST",
            "/jobs",
            {"type": "simulate", "players": ["weak", "great"]},
            422,
            '"great" is not',
        ),
        (
            "POST",
            "/jobs",
            {"type": "simulate", "players": ["weak"] * 2, "count": 10**7},
            422,
            "count",
        ),
        ("POST", "/poker/equity", {"hands": ["AsAh", "1SKh"]}, 422, '"1S" is not a card'),
        ("GET", "/games/nope", None, 404, 'no game "nope"'),
        ("GET", "/games/nope/live", None, 404, 'no game "nope"'),
        ("GET", "{game}?at=9", None, 404, "no version 9"),
        ("GET", "{game}?at=x", None, 422, "at: "),
        ("GET", "{game}/advice", None, 404, "not a yahtzee game"),
        ("GET", "/games?kind=chess", None, 422, '"chess" is not a game'),
        ("GET", "/feed?cursor=x", None, 422, "cursor"),
        ("GET", "/jobs/job-a.b", None, 404, 'no job "job-a.b"'),
        ("GET", "/players/nope", None, 404, 'no player "nope"'),
        ("GET", "/nothing", None, 404, "GET /api/v1/nothing"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_is_a_problem_document_and_stores_nothing(api, method, path, body, status, detail):
    game = opened(api, match("GAME", commands=points("1111")))
    appends = api.client.status()["appends"]
    content = body if body is None or isinstance(body, bytes) else json.dumps(body)
    response = api.http.request(method, path.format(game=game), content=content)
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"]) == (status, status)
    assert detail in response.json()["detail"]
    assert response.json()["code"] not in ("error", "malformed", "refused")
    assert api.client.status()["appends"] == appends


def paged(api, path, **query):
    items = []
    while True:
        page = api.http.get(path, params=query).json()
        assert len(page["items"]) <= query["limit"]
        items += page["items"]
        if not page["next"]:
            return items
        query["cursor"] = page["next"]


def test_events_and_the_feed_page_in_order(api):
    earlier = list(api.client.feed())
    one, two = opened(api, match(commands=points("1212"))), opened(api, {"kind": "dice"})
    api.client.register("Ann")
    api.http.post(f"{one}/commands", json=UNDO)
    events = paged(api, f"{one}/events", limit=2)
    assert [(e["version"], e["type"], e["data"]) for e in events[4:]] == [
        (5, "PointWon", {"winner": 2}),
        (6, "Undone", {"to": 4}),
    ]
    feed = paged(api, "/feed", limit=2, **({"cursor": earlier[-1]["cursor"]} if earlier else {}))
    expected = [*((one, n) for n in range(1, 6)), (two, 1), (one, 6)]
    assert [(f"/games/{event['game']}", event["version"]) for event in feed] == expected


def test_games_are_listed_newest_first_and_records_are_kept(api):
    name = secrets.token_hex()
    player = api.client.register(name, gender="female", skill="strong")["id"]
    ids = [
        api.client.open(**match("GAME", players=[player, "Bea"]), commands=points(played))["id"]
        for played in ("1111", "2222", "1", "1111")
    ]
    api.settle()
    assert [game["id"] for game in paged(api, "/games", player=name, limit=3)] == ids[::-1]
    assert [g["id"] for g in api.client.games(player=player, kind="tennis", finished=False)] == [
        ids[2]
    ]
    assert api.client.player(player)["record"]["tennis"] == {"wins": 2, "losses": 1, "ties": 0}
    assert next(api.client.players()) == api.client.player(player)


def test_a_live_viewer_follows_and_resumes(api):
    game = opened(api, match())

    def next_id(lines):
        return next(line for line in lines if line.startswith("id: "))

    with api.http.stream("GET", f"{game}/live") as live:
        lines = live.iter_lines()
        assert next_id(lines) == "id: 1"
        reply = api.http.post(f"{game}/commands", json=point(1)).json()
        assert (next_id(lines), json.loads(next(lines).removeprefix("data: "))) == ("id: 2", reply)
    with api.http.stream("GET", f"{game}/live", headers={"Last-Event-ID": "2"}) as live:
        api.http.post(f"{game}/commands", json=point(1))
        assert next_id(live.iter_lines()) == "id: 3"


def test_twenty_http_writers_on_one_game_lose_and_double_nothing(api):
    game = api.client.open("dice")["id"]
    with ThreadPoolExecutor(20) as threads:
        versions = [
            reply["version"] for reply in threads.map(api.client.submit, [game] * 200, [ROLL] * 200)
        ]
    assert sorted(versions) == list(range(2, 202))
    assert api.client.game(game, min_version=201)["state"]["rolls"] == 200


def test_a_simulation_is_repeatable_and_counting_stores_nothing(api):
    strong = api.client.register("Sam", skill="strong")["id"]
    job = {"type": "simulate", "players": ["middle", strong], "format": "fast4", "seed": 7}
    first, second = (api.client.points(api.client.run(job)["id"]) for _ in range(2))
    assert first == second
    appends = api.client.status()["appends"]
    shares = api.client.run(job | {"format": "GAME", "count": 5_000})["shares"]
    assert shares[1] == pytest.approx(0.90079, abs=0.013)
    assert api.client.status()["appends"] == appends


def test_a_failed_job_gives_its_reason(api):
    upload = api.http.post("/uploads", content=b"nothing useful").json()["id"]
    with pytest.raises(Refused, match=r"^The file is in no form"):
        api.client.run({"type": "import", "upload": upload})


def test_importing_twice_stores_once(api, tmp_path):
    file = tmp_path / "matches.csv"
    header, first, second = SAMPLES["pbp"]
    file.write_bytes(saved([header, [secrets.token_hex(), *first[1:]], [*second[:-1], "6-0 6-0"]]))
    runs = [api.run("import", file, "--json") for _ in range(2)]
    records = [json.loads(line) for run in runs for line in run.stdout.splitlines()]
    assert [run.returncode for run in runs] == [1, 1]
    assert [(r["line"], r["status"]) for r in records] == [
        (2, "imported"),
        (3, "rejected"),
        (2, "duplicate"),
        (3, "rejected"),
    ]
    assert records[0]["game"] == records[2]["game"]
    assert records[0]["game"]["state"]["score"] == "6-0 6-0"


def test_the_coach_is_solved_when_first_needed_and_plays_its_seat(api):
    game = api.client.open("yahtzee", players=["Ann", "Coach"], computers=[2], joker="none")["id"]
    first = api.http.get(f"/games/{game}/advice")
    assert (first.status_code, first.headers["retry-after"]) == (503, "1")
    assert first.json()["progress"] == {"done": 0, "total": 100}
    api.client.submit(game, [ROLL, {"type": "score", "box": "chance"}])
    eventually(lambda: api.client.game(game)["state"]["round"] == 2, 120)
    assert api.client.advice(game)["best"] == {"keep": []}
    assert api.client.review(game)["costs"][1] == 0
    seed = api.client.submit(game, {"type": "give_up"})["state"]["seed"]
    assert [seed in json.dumps(event) for event in api.client.events(game)][-2:] == [False, True]
    assert api.http.get(f"/games/{game}/fairness").json()["checked"] >= 2


def test_metrics_health_and_docs_are_served(api):
    eventually(
        lambda: (
            'scorelog_workers{queue="scorelog-folds"} 1.0' in httpx.get(f"{api.url}/metrics").text
        )
    )
    assert [httpx.get(api.url + path).status_code for path in ("/healthz", "/docs", "/dice")] == [
        200
    ] * 3


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "{game}", None),
        ("HEAD", "{game}", None),
        ("GET", "/games/nobody", None),
        ("GET", "/games/a%20b", None),
        ("PUT", "{game}", None),
        ("POST", "{game}/commands", point(1)),
        ("POST", "{game}/commands", point(3)),
        ("POST", "/games/nobody/commands", point(1)),
        ("GET", "{game}/commands", None),
    ],
)
def test_a_request_with_no_query_is_answered_and_counted_like_one_with(api, method, path, body):
    def counted():
        lines = httpx.get(f"{api.url}/metrics").text.splitlines()
        counts = (line.rsplit(" ", 1) for line in lines if "_count{" in line and "/games/" in line)
        return Counter({labels: float(count) for labels, count in counts})

    def answer(query):
        before, key = counted(), {"Idempotency-Key": "once"}
        reply = api.http.request(method, path.format(game=game) + query, json=body, headers=key)
        return reply.status_code, dict(reply.headers, date=""), reply.content, counted() - before

    game = opened(api, match())
    api.settle()
    assert answer("") == answer("?&")


def test_the_examples_in_the_api_reference_are_accepted(api):
    paths = httpx.get(f"{api.url}/openapi.json").json()["paths"]
    for path in ("/games", "/players", "/poker/equity"):
        examples = paths[f"/api/v1{path}"]["post"]["requestBody"]["content"]["application/json"][
            "examples"
        ]
        for example in examples.values():
            assert api.http.post(path, json=example["value"]).is_success


def test_a_query_in_the_path_of_a_call_is_kept(service):
    id = service.client.open(**match(), commands=[point(1)])["id"]
    assert service.client.call("GET", f"/games/{id}?at=1")["version"] == 1
