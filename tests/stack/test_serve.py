"""The life of `scorelog serve`: starting, dying, and coming back."""

import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import pytest

from scorelog.domain.errors import Unavailable
from scorelog.services import backend, queues
from scorelog.services import client as client_module
from scorelog.services.base import limits
from scorelog.services.jobs.long import job_report, start_job
from scorelog.services.jobs.replaying import Rebuild
from tests.support import needs
from tests.support.processes import (
    SCORELOG,
    Process,
    RedisServer,
    Service,
    eventually,
    is_gone,
    scorelog,
)
from tests.support.stories import match, point, points

ROLL = {"type": "roll"}


@pytest.mark.parametrize("with_redis", [True, False])
def test_every_acknowledged_event_survives_sigkill(tmp_path, with_redis):
    with Service(tmp_path / "data", with_redis=with_redis) as service:
        assert (service.banner["data"], bool(service.banner["redis"])) == (
            str(service.data),
            with_redis,
        )
        client = service.client
        played = [
            client.submit(client.open(**match())["id"], points("112")),
            client.open(
                "poker",
                commands=[{"type": "compare", "hands": ["KS 2H 5C JD TD", "AS AH 2H AD AC"]}],
            ),
            client.submit(client.open("dice")["id"], ROLL),
            client.open("yahtzee", players=["Ann"], commands=[ROLL]),
        ]
        service.kill()
        service.start()
        assert list(client.games()) == played[::-1]
        assert client.submit(played[-1]["id"], ROLL)["state"]["rolls_left"] == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_behind(tmp_path, stop):
    with Service(tmp_path / ("long" * 30) / "data") as service:
        game = service.client.open("dice")["id"]
        eventually(lambda: all(map(service.child, queues.ALL)))
        children = service.children()
        assert len({os.getpgid(child.pid) for child in children}) == 1, "one signal ends them all"
        with service.http.stream("GET", f"/games/{game}/live"):
            service.process.send_signal(stop)
            assert service.process.wait(20) == (-stop if stop == signal.SIGKILL else 0)
        assert len(children) >= 4
        eventually(lambda: all(map(is_gone, children)), 5)
        assert service.log.read_text() == ""


def test_a_child_that_dies_is_restarted_and_a_follower_carries_on(tmp_path):
    with Service(tmp_path / "data") as service:
        game = service.client.open(**match())["id"]
        updates = service.client.follow(game)
        assert next(updates)["version"] == 1
        for version, child in enumerate(["scorelog-folds", "-server"], 2):
            service.child(child).kill()
            service.client.submit(game, point(1))
            assert next(updates)["version"] == version
        service.kill()
        service.start()
        service.client.submit(game, point(1))
        assert next(updates)["version"] == 4


def test_a_taken_port_or_folder_gets_one_line(service, tmp_path):
    port = service.url.rpartition(":")[2]
    for args, cause in (
        (["--port", port, "--data", tmp_path], f"127.0.0.1:{port}: Address already in use"),
        (["--port", 0, "--data", service.data], f"is in use by {service.url}"),
    ):
        done = scorelog("serve", *args)
        assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)


def test_a_folder_keeps_its_games_when_redis_turns_up_and_says_so_when_it_goes(tmp_path):
    needs.redis_server()
    for with_redis, rolls in ((False, 1), (True, 2)):
        done = scorelog("dice", "roll", "--game", "d", "--data", tmp_path, with_redis=with_redis)
        assert (done.stdout.startswith(f"Roll {rolls}:"), done.stderr) == (True, "")
    done = scorelog("games", "--data", tmp_path, with_redis=False)
    assert (done.returncode, "stored by a Redis server" in done.stderr) == (1, True)


def test_commands_that_each_need_a_stack_take_turns(tmp_path):
    with ThreadPoolExecutor() as threads:
        done = threads.map(
            lambda _: scorelog("dice", "roll", "--game", "d", "--data", tmp_path), range(3)
        )
        assert sorted(one.stdout[:6] for one in done) == ["Roll 1", "Roll 2", "Roll 3"]


def test_a_redis_that_is_away_or_full_gets_503_and_no_restart_is_needed(tmp_path):
    with (
        RedisServer(tmp_path / "redis") as server,
        Service(tmp_path / "data", "--redis", server.url) as service,
    ):
        game = service.client.open("dice")["id"]
        for break_it, mend_it in (
            (server.kill, server.start),
            (
                lambda: server.client.config_set("maxmemory", 1),
                lambda: server.client.config_set("maxmemory", 0),
            ),
        ):
            break_it()
            refused = service.http.post(f"/games/{game}/commands", json=ROLL)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert httpx.get(f"{service.url}/healthz").status_code == 503
            mend_it()
            reply = service.client.submit(game, ROLL)
            assert service.client.game(game, min_version=reply["version"]) == reply
        assert reply["version"] == 3


def test_a_plain_rq_client_scores_a_point(service):
    program = """
import sys, time
sys.modules["scorelog"] = None
from redis import Redis
from rq import Queue
queue = Queue("scorelog", connection=Redis.from_url(sys.argv[1]), serializer="json")
job = queue.enqueue("scorelog.workers.jobs.submit", sys.argv[2], {"type": "point", "winner": 2})
print(job.latest_result(timeout=4).return_value["state"]["call"])
"""
    game = service.client.open(**match())["id"]
    output = subprocess.check_output(
        [sys.executable, "-c", program, service.banner["redis"], game], text=True
    )
    assert output == "Love-Fifteen\n"
    assert service.client.game(game, min_version=2)["state"]["points"] == ["0", "15"]


def test_readers_during_replays_under_load_see_no_error_and_no_step_back(tmp_path):
    with Service(tmp_path / "data", "--workers", "2") as service:
        ids = [service.client.open("dice", commands=[ROLL] * 50)["id"] for _ in range(100)]
        service.settle()
        over = threading.Event()

        def write(game):
            for _ in range(5_000):
                if not over.is_set():
                    service.http.post(f"/games/{game}/commands", json=ROLL).raise_for_status()

        def read(game):
            versions = []
            while not over.is_set() and len(versions) < 20_000:
                versions.append(
                    service.http.get(f"/games/{game}").raise_for_status().json()["version"]
                )
                assert len(service.http.get("/games?limit=200").json()["items"]) == len(ids)
            return versions

        with ThreadPoolExecutor(4) as threads:
            running = [threads.submit(task, game) for task in (read, write) for game in ids[:2]]
            try:
                assert [service.client.run({"type": "replay"})["changed"] for _ in range(4)] == [
                    0
                ] * 4
            finally:
                over.set()
            for versions in [task.result() for task in running][:2]:
                assert versions == sorted(versions)
                assert versions[0] < versions[-1]
        assert service.client.run({"type": "verify"})["ok"]


def test_a_viewer_that_reads_nothing_holds_up_nobody(service):
    game = service.client.open(**match("GAME"))["id"]
    host, port = service.url.removeprefix("http://").split(":")
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
        stalled.connect((host, int(port)))
        stalled.sendall(
            f"GET /api/v1/games/{game}/live HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        updates = service.client.follow(game)
        for version in range(1, 120):
            assert next(updates)["version"] == version
            service.client.submit(game, point(version % 2 + 1))
        updates.close()
    eventually(lambda: "scorelog_live_viewers 0.0" in httpx.get(f"{service.url}/metrics").text)


def test_live_connections_are_limited(tmp_path):
    limited = (
        "from scorelog.services import limits; limits.LIVE_CONNECTIONS = 1;"
        "from scorelog.cli.main import main; main()"
    )
    with Service(
        tmp_path / "data", with_redis=False, command=[sys.executable, "-c", limited]
    ) as service:
        live = f"/games/{service.client.open('dice')['id']}/live"
        with service.http.stream("GET", live) as first:
            lines = first.iter_lines()
            next(lines)
            assert service.http.get(live).status_code == 503


def test_queued_jobs_are_limited_and_a_dead_workers_job_is_reported(tmp_path):
    queue = backend.in_process(tmp_path / "journal").queues.long
    ids = [start_job(queue, Rebuild()).id for _ in range(limits.QUEUED_JOBS)]
    with pytest.raises(Unavailable, match="100 jobs are waiting"):
        start_job(queue, Rebuild())
    job = queue.fetch_job(ids[0])
    job.set_status("started")
    job.last_heartbeat = datetime.now(UTC) - timedelta(minutes=1)
    job.save()
    assert job_report(queue, ids[0]).error == "Its worker died. Start it again."


def test_with_no_worker_commands_are_stored_and_readers_are_told_why_they_wait(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(client_module, "WORKER_PATIENCE_SECONDS", 0)
    with Service(tmp_path / "data", "--workers", "0") as service:
        game = service.client.open("dice", commands=[ROLL])["id"]
        with pytest.raises(Unavailable, match="No worker is running"):
            service.client.run({"type": "replay"})
        assert service.client.status()["lag_seconds"] > 0
        assert "no worker has folded" in service.http.get(f"/games/{game}").json()["detail"]
        with Process([SCORELOG, "worker", "--redis", service.banner["redis"]]):
            assert service.client.game(game)["version"] == 2


def test_a_given_redis_is_used_whatever_runs_on_the_folder(service, tmp_path):
    appends = service.client.status()["appends"]
    with RedisServer(tmp_path / "redis") as other:
        assert (
            scorelog("dice", "roll", "--data", service.data, "--redis", other.url).returncode == 0
        )
        assert (other.client.xlen("scorelog:feed"), service.client.status()["appends"]) == (
            1,
            appends,
        )


def test_a_command_adds_no_workers_to_a_redis_that_has_them(service, tmp_path):
    eventually(
        lambda: all(queue["workers"] for queue in service.client.status()["queues"].values())
    )
    born = service.redis().keys("rq:worker:" + "?" * 32)
    done = scorelog(
        "tennis", "simulate", "weak", "weak", "--data", tmp_path, "--redis", service.banner["redis"]
    )
    assert (done.returncode, set(service.redis().keys("rq:worker:" + "?" * 32)) - set(born)) == (
        0,
        set(),
    )


def test_a_command_waits_for_deleted_projections_to_be_replayed(tmp_path):
    with Service(tmp_path / "data", "--workers", "0") as service:
        service.client.open("dice", id="den")
        service.redis().delete("scorelog:unfolded", *service.redis().keys("scorelog:view:*"))
    assert "den" in scorelog("games", "--data", service.data).stdout


def test_an_export_of_a_damaged_store_does_not_replace_a_good_one(tmp_path):
    backup = tmp_path / "backup.jsonl"
    with Service(tmp_path / "data") as service:
        service.client.open(**match(id="m"), commands=points("111"))
        service.json("export", backup)
        good = backup.read_bytes()
        service.redis().xdel("scorelog:stream:m", "2-0")
        done = service.run("export", backup)
    assert (done.returncode, 'Event 2 of "m"' in done.stderr, backup.read_bytes()) == (
        1,
        True,
        good,
    )
    assert (tmp_path / "backup.jsonl.damaged").exists()


HOARDING = """
import os
from typing import Literal
from scorelog.plugins import LongJob, Plugin, Value

KEPT = []

class Hoard(Value):
    type: Literal["hoard"] = "hoard"
    mb: int

def hoard(request, work):
    KEPT.append(b"x" * request.mb * 2**20)
    return {"pid": os.getpid()}

PLUGIN = Plugin(jobs=[LongJob(request=Hoard, run=hoard)])
"""


def test_workers_end_with_their_parent_and_come_back_once(tmp_path):
    with Service(tmp_path / "data") as service:
        workers = [eventually(partial(service.child, queue)) for queue in queues.ALL]
        workers[0].parent().kill()
        eventually(lambda: all(map(is_gone, workers)))
        game = service.client.open(**match())["id"]
        assert service.client.game(game, min_version=1)["version"] == 1
        assert len(service.child(queues.FOLDS).parent().children()) == len(queues.ALL)


def test_a_worker_that_a_job_has_made_large_makes_way_for_a_new_one(tmp_path):
    (tmp_path / "hoard.py").write_text(HOARDING)
    with Service(tmp_path / "data", "--plugin", tmp_path / "hoard.py") as service:
        pids = [service.client.run({"type": "hoard", "mb": mb})["pid"] for mb in (0, 60, 0)]
        assert pids[0] == pids[1] != pids[2]
        assert "WARNING" not in service.log.read_text()
