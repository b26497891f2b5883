"""A Redis that is full, away or suspended: reads go on, workers wait, and the log stays short."""

import re
import time

import httpx
import pytest
from rq import Worker
from rq.suspension import resume, suspend

from tests.support.processes import RedisServer, Service, eventually, scorelog
from tests.support.queued import SUBMIT, commands_queue
from tests.support.stories import match, result

ROLL = {"type": "roll"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("outages")) as running:
        yield running


@pytest.fixture(scope="module")
def stack(tmp_path_factory, server):
    with Service(tmp_path_factory.mktemp("outages") / "data", "--redis", server.url) as service:
        service.client.register("Ann")
        service.client.open(**match(id="m", competition="Cup"), commands=[result("6-4 6-4")])
        service.client.open("dice", id="d")
        eventually(lambda: workers_of(service) == {1})
        yield service


def workers_of(service):
    return {queue["workers"] for queue in service.client.status()["queues"].values()}


def play_goes_on(service):
    """Through every queue."""
    client = service.client
    job = commands_queue(service.redis()).enqueue(SUBMIT, "d", ROLL)
    game = eventually(job.return_value)
    assert client.game("d", min_version=game["version"]) == game
    assert client.value("careers", "Ann", fresh=True)["tennis"]["wins"] == 1
    assert client.run({"type": "verify"})["ok"]


def warnings_since(service, start):
    return [line for line in service.log.read_text()[start:].splitlines() if " INFO " not in line]


def test_a_full_redis_answers_every_read_and_its_workers_wait(stack, server):
    play_goes_on(stack)
    job = stack.http.post("/jobs", json={"type": "verify"}).json()["id"]
    eventually(lambda: stack.http.get(f"/jobs/{job}").json()["status"] == "finished")
    children, start = stack.children(), len(stack.log.read_text())
    server.client.config_set("maxmemory", 1)
    try:
        eventually(lambda: "The workers wait for Redis" in stack.log.read_text()[start:])
        for path in (
            *("/status", "/projections", "/projections/careers", "/projections/careers/Ann"),
            *("/projections/standings/Cup?fresh=true", "/ratings/Ann", "/players", "/players/Ann"),
            *("/games", "/games?q=an", "/games/m", "/games/m?at=1", "/games/m/events", "/feed"),
            *("/games/m/points", "/games/m/receipt", "/export", "/tables/games.csv", "/followers"),
            *("/feed?with=game", f"/jobs/{job}", f"{stack.url}/metrics"),
        ):
            assert stack.http.get(path).status_code == 200, path
        refused = stack.http.post("/games/d/commands", json=ROLL).json()["detail"]
        assert refused == "The store cannot be used just now: Redis is out of memory."
        assert "has used all of its" in stack.client.status()["warnings"][0]
        for key in server.client.keys("rq:worker:" + "?" * 32):
            server.client.expire(key, 7)
        time.sleep(8)
        assert workers_of(stack) == {1}, "they keep their registration alive"
    finally:
        server.client.config_set("maxmemory", 0)
    play_goes_on(stack)
    assert stack.children() == children
    assert len(warnings_since(stack, start)) <= 3, "full, waiting, and back"


def test_workers_outlast_an_outage_that_is_longer_than_their_registration(stack, server):
    children, start = stack.children(), len(stack.log.read_text())
    server.kill()
    for path in ("/games/m/live", "/feed/live"):
        reply = stack.http.get(path)
        assert (reply.status_code, reply.text) == (200, "retry: 1000\n\n"), "a browser comes back"
    time.sleep(3)
    server.start()
    server.client.delete(*server.client.keys("rq:worker:*"))  # As their expiry would.
    eventually(lambda: scorelog("worker", "--check", "--redis", server.url).returncode == 0)
    play_goes_on(stack)
    assert (workers_of(stack), stack.children()) == ({1}, children)
    away, back = warnings_since(stack, start)
    assert ("wait for Redis" in away, "Redis is back" in back) == (True, True)


def test_a_suspension_is_named_wherever_it_holds_something_up(stack, server):
    suspend(server.client)
    try:
        assert "`rq resume` lets them go on" in stack.run("status").stdout
        assert re.search(
            r"^scorelog_workers_suspended 1", httpx.get(f"{stack.url}/metrics").text, re.MULTILINE
        )
        eventually(lambda: {it.get_state() for it in Worker.all(server.client)} == {"suspended"})
        game = stack.client.submit("d", ROLL)
        waited = stack.http.get("/games/d", params={"min_version": game["version"]})
        assert (waited.status_code, "rq suspend" in waited.json()["detail"]) == (503, True)
    finally:
        resume(server.client)
    play_goes_on(stack)


def test_status_says_when_it_may_not_watch_the_memory(stack, server):
    server.client.execute_command("ACL SETUSER default -info")
    try:
        status = stack.client.status()
    finally:
        server.client.execute_command("ACL SETUSER default +info")
    assert (status["memory"], "memory is not watched" in status["warnings"][0]) == (None, True)
