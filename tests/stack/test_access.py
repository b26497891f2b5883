import socket
import stat
import subprocess

import pytest
from rq import Queue

from tests.support.processes import SCORELOG, Process, RedisServer, Service, scorelog
from tests.support.stories import UNDO, VOID, match, real_dice, roll, score, turn

TOKEN = "the-token"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    with RedisServer(folder / "redis", "--requirepass", "hunter2", "--appendfsync", "no") as server:
        url = server.url.replace("//", "//:hunter2@")
        with Service(folder / "data", "--redis", url, token=TOKEN) as running:
            yield running


def test_reading_is_open_and_no_read_or_log_shows_a_secret(guarded):
    game = guarded.client.open(**match())
    reads = [
        guarded.http.get(p)
        for p in (f"/games/{game['id']}", "/games", "/feed", f"/games/{game['id']}/receipt")
    ]
    assert [read.status_code for read in reads] == [200] * 4
    shown = repr([[read.text for read in reads], guarded.banner, guarded.log.read_text()])
    assert not [secret for secret in (game["scorer_key"], TOKEN, "hunter2") if secret in shown]


def test_a_redis_that_does_not_sync_gets_a_warning(guarded):
    assert "does not sync every write" in guarded.log.read_text()


def test_the_command_line_finds_the_token_of_the_service_on_its_folder(guarded):
    assert scorelog("dice", "roll", "--data", guarded.data).returncode == 0
    refused = scorelog("dice", "roll", "--url", guarded.url)
    assert (refused.returncode, "SCORELOG_TOKEN" in refused.stderr) == (1, True)


def test_a_password_is_not_shown_when_redis_cannot_be_reached():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2@127.0.0.1:{unanswered.getsockname()[1]}"
        done = scorelog("worker", "--check", "--redis", url)
        with Process([SCORELOG, "worker", "--redis", url], stderr=subprocess.PIPE) as waiting:
            line = waiting.process.stderr.readline()
    assert (done.returncode, done.stderr.count("\n"), "hunter2" in done.stderr) == (1, 1, False)
    assert (b"Waiting for Redis" in line, b"hunter2" in line) == (True, False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 201),
    ],
)
def test_with_no_token_foreign_hosts_and_origins_are_refused(service, headers, status):
    assert service.http.post("/games", json={"kind": "dice"}, headers=headers).status_code == status


def test_listening_beyond_loopback_makes_a_token_and_keeps_it(tmp_path):
    with Service(
        tmp_path / "data", "--host", "0.0.0.0", "--workers", "0", with_redis=False
    ) as service:
        link = service.banner["links"][0]
        service.kill()
        service.start()
        assert service.banner["links"][0] == link
        headers = {"Authorization": f"Bearer {link.partition('/#token=')[2]}"}
        assert [
            service.http.post("/games", json=match(), headers=h).status_code for h in ({}, headers)
        ] == [401, 201]
    assert stat.S_IMODE((tmp_path / "data" / "token").stat().st_mode) == 0o600


def test_jobs_of_outside_callers_are_not_served(service):
    queue = Queue("scorelog", connection=service.redis(), serializer="json")
    queue.enqueue(
        "scorelog.workers.jobs.open_game",
        {"kind": "dice"},
        job_id=f"job-{0:024}",
        meta={"type": "replay"},
    )
    assert service.http.get(f"/jobs/job-{0:024}").status_code == 404


def test_a_seats_key_is_good_only_on_that_seats_turn(guarded):
    game = guarded.client.open(**real_dice(players=["Ann", "Bea"]))
    keys = {seat: guarded.client.scorer_key(game["id"], seat) for seat in (1, 2)}
    keys["game"], path = game["scorer_key"], f"/games/{game['id']}"

    def code(key, method, path, **options):
        headers = {"Authorization": f"Bearer {keys.get(key, key)}"}
        return guarded.http.request(method, path, headers=headers, **options).json().get("code")

    steps = [
        *((2, move, "not_your_turn") for move in (roll("11111"), {"type": "give_up"})),
        (1, turn("11123", "ones"), None),
        (2, UNDO, "not_your_turn"),
        (1, UNDO, None),
        (1, [score("chance"), roll("22222")], "not_your_turn"),
        (1, score("chance"), None),
        *((1, move, "only_own_seat") for move in (roll("22222") | {"seat": 2}, VOID)),
        (keys[1].replace("1.", "2.", 1), roll("22222"), "wrong_token"),
        ("game", roll("22222") | {"seat": 1}, "not_your_turn"),
        ("game", [*turn("22222", "twos"), roll("33333")], None),
    ]
    assert [code(key, "POST", f"{path}/commands", json=body) for key, body, _ in steps] == [
        expected for *_, expected in steps
    ]
    asked = [code(1, "GET", f"{path}/key{query}") for query in ("", "?seat=2", "?seat=1")]
    assert asked == ["only_own_seat", "only_own_seat", None]
    assert code("game", "GET", f"{path}/key?seat=3") == "no_such_seat"
    other = guarded.client.open(**match())["id"]
    assert code(1, "POST", f"/games/{other}/commands", json=UNDO) == "wrong_token"
    assert code(TOKEN, "GET", f"/games/{other}/key?seat=1") == "no_turns"
    assert guarded.json("key", game["id"], "--seat", "2") == {"scorer_key": keys[2]}


def test_anyone_may_roll_and_nothing_is_stored(guarded):
    appends = guarded.client.status()["appends"]
    rolled = guarded.http.get("/dice/roll").json()
    assert rolled["outcomes"]["chance"] == sum(rolled["dice"]) >= len(rolled["dice"]) == 5
    done = scorelog("dice", "roll", "--no-store", "--url", guarded.url)
    assert (done.returncode, guarded.client.status()["appends"]) == (0, appends)
