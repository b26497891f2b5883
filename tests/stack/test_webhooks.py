"""Outcomes reach an endpoint, whatever happens to it and to the processes that send them."""

import asyncio
import io
import json
import subprocess
import threading
import time

import httpx
import pytest

from scorelog.services.webhooks import endpoints
from tests.support.needs import ROOT
from tests.support.processes import (
    SCORELOG,
    Process,
    RedisServer,
    Service,
    environment,
    eventually,
    free_port,
    scorelog,
)
from tests.support.receiver import SECRET, WITH_SECRET, Receiver
from tests.support.stories import UNDO, VOID, match, point, points, result

FINISHED, CHANGED, RETRACTED = "game.finished", "game.changed", "game.retracted"


def finish(service, id):
    service.client.open(**match(id=id), commands=[result("6-0 6-0")])


def webhook_of(service):
    [report] = service.client.status()["webhooks"]
    return report


@pytest.mark.parametrize("with_redis", [True, False], ids=["redis", "journal"])
def test_each_change_is_told_once_and_in_order_through_failures_and_a_restart(tmp_path, with_redis):
    with Service(tmp_path / "data", with_redis=with_redis) as before:
        finish(before, "before")
        before.process.terminate()
        before.process.wait()
    with (
        Receiver() as receiver,
        Service(
            tmp_path / "data", "--webhook", receiver.url, with_redis=with_redis, env=WITH_SECRET
        ) as service,
    ):
        client = service.client
        client.open(**match(id="m", format="GAME"), commands=points("111"))
        client.submit("m", point(1))
        assert receiver.told(1) == [(FINISHED, "m")]
        assert receiver.accepted[0]["data"] == client.game("m")

        receiver.answer = lambda request: 500
        client.undo("m")
        client.submit("m", point(1))
        client.submit("m", [UNDO, *points("22222")])
        client.submit("m", VOID)
        eventually(lambda: webhook_of(service)["failures"] >= 2)
        assert webhook_of(service)["error"] == "It answered 500."
        assert "It answered 500." in service.run("status").stdout
        name = webhook_of(service)["name"]
        assert (
            f'scorelog_webhook_failures{{webhook="{name}"}}'
            in httpx.get(f"{service.url}/metrics").text
        )
        assert client.game("m")["voided"]

        service.kill()
        receiver.answer = lambda request: 200
        service.start()
        kinds = [FINISHED, RETRACTED, FINISHED, CHANGED, RETRACTED]
        assert receiver.told(5) == [(kind, "m") for kind in kinds]
        assert [it["data"]["state"]["winner"] for it in receiver.accepted[:4]] == [1, None, 1, 2]
        ids = [message["id"] for message in receiver.accepted]
        assert list(dict.fromkeys(message["id"] for message in receiver.tried)) == ids
        eventually(lambda: webhook_of(service)["error"] is None)

        followed = [(it["id"], it["type"], it["data"]) for it in client.outcomes(game="m")]
        assert followed == [(it["id"], it["type"], it["data"]) for it in receiver.accepted]
        assert SECRET not in service.log.read_text()

        with Service(tmp_path / "other", with_redis=False) as other:
            finish(other, "restored")
            other.client.export(backup := io.BytesIO())
        client.restore(io.BytesIO(backup.getvalue()))
        client.run({"type": "replay"})
        finish(service, "last")
        assert receiver.told(6)[5:] == [(FINISHED, "last")]


def test_two_workers_send_a_message_once_and_one_goes_on_when_the_other_is_killed(tmp_path):
    arrived, released = threading.Event(), threading.Event()
    with (
        Receiver() as receiver,
        RedisServer(tmp_path / "redis") as redis,
        Service(tmp_path / "data", "--redis", redis.url, "--workers", "0") as service,
    ):
        command = [SCORELOG, "worker", "--redis", redis.url, "--webhook", receiver.url]
        options = {"env": environment(**WITH_SECRET), "stdout": subprocess.PIPE}
        with Process(command, **options) as one, Process(command, **options) as two:
            assert all(worker.process.stdout.readline() for worker in (one, two))
            senders = [
                eventually(lambda it=it: it.child("scorelog.workers.webhooks")) for it in (one, two)
            ]
            for number in range(30):
                finish(service, f"m{number}")
            assert receiver.told(30) == [(FINISHED, f"m{number}") for number in range(30)]

            def hang(request):
                receiver.answer, receiver.caller = lambda request: 200, request.client_address
                arrived.set()
                released.wait(60)

            receiver.answer = hang
            finish(service, "interrupted")
            assert arrived.wait(30)
            [sending] = [
                worker
                for worker, sender in zip((one, two), senders, strict=True)
                if receiver.caller in [it.laddr for it in sender.net_connections()]
            ]
            sending.kill()
            released.set()
            assert receiver.told(31)[30:] == [(FINISHED, "interrupted")]
            assert [it["id"] for it in receiver.tried[30:]] == [receiver.accepted[30]["id"]] * 2


def test_an_endpoint_that_is_down_holds_up_no_other_and_can_be_told_again(tmp_path):
    down = f"http://user:hidden@127.0.0.1:{free_port()}/hidden"
    with (
        Receiver() as receiver,
        Service(
            tmp_path / "data", "--webhook", down, "--webhook", receiver.url, env=WITH_SECRET
        ) as service,
    ):
        finish(service, "one")
        finish(service, "two")
        assert receiver.told(2) == [(FINISHED, "one"), (FINISHED, "two")]
        eventually(lambda: any(it["failures"] for it in service.client.status()["webhooks"]))
        status = service.client.status()
        assert "hidden" not in json.dumps(status) + service.log.read_text()
        [working] = [it for it in status["webhooks"] if not it["failures"]]
        eventually(lambda: 0 in [it["behind"] for it in service.client.followers()])
        first = next(service.client.outcomes())["cursor"]
        service.http.put(f"/followers/{working['name']}", json={"cursor": first}).raise_for_status()
        assert receiver.told(3)[2:] == [(FINISHED, "two")]


def endless(request):
    request.send_response(200)
    request.end_headers()
    while True:
        request.wfile.write(b"x" * 65_536)


def dripping(request):
    for byte in b"HTTP/1.1 200 OK\r\n" + b"x: y\r\n" * 1_000:
        request.wfile.write(bytes([byte]))
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("answer", "trouble"),
    [
        (lambda request: 307, "It answered 307."),
        (endless, None),
        (dripping, "It did not answer within 1 seconds."),
    ],
)
def test_a_redirect_is_not_followed_and_a_huge_or_slow_reply_is_cut_off(
    monkeypatch, answer, trouble
):
    monkeypatch.setattr(endpoints, "PATIENCE_SECONDS", 1)

    async def post(endpoint):
        async with httpx.AsyncClient(timeout=None) as http:
            return await endpoint.post(http, "msg_1", b"{}")

    with Receiver(answer) as receiver:
        assert asyncio.run(post(*endpoints.endpoints_of([receiver.url], SECRET))) == trouble
        assert len(receiver.tried) == 1


@pytest.mark.parametrize(
    ("url", "secret", "said"),
    [
        ("ftp://127.0.0.1/hook", SECRET, "is no http or https address"),
        ("127.0.0.1:9/hook", SECRET, "is no http or https address"),
        ("http://127.0.0.1:99999", SECRET, "is no http or https address"),
        ("http://127.0.0.1:9", "", "SCORELOG_WEBHOOK_SECRET, which is not set"),
        ("http://127.0.0.1:9", "whsec_c2hvcnQ=", "at least 16 bytes"),
        ("http://127.0.0.1:9", SECRET.removeprefix("whsec_"), "is not whsec_"),
    ],
    ids=["ftp", "no scheme", "port", "no secret", "short", "no prefix"],
)
def test_a_bad_endpoint_or_secret_stops_the_start_with_one_line(tmp_path, url, secret, said):
    flags = ("--data", tmp_path / "data", "--webhook", url)
    done = scorelog("serve", *flags, SCORELOG_WEBHOOK_SECRET=secret)
    [line] = done.stderr.splitlines()
    assert done.returncode
    assert said in line
    assert not (secret and secret in line)
    assert not (tmp_path / "data").exists()


def test_moving_or_forgetting_an_endpoint_ends_its_pause(tmp_path):
    with (
        Receiver(lambda request: 500) as receiver,
        Service(tmp_path / "data", "--webhook", receiver.url, env=WITH_SECRET) as service,
    ):
        finish(service, "passed-over")
        finish(service, "dropped")
        report = eventually(lambda: (it := webhook_of(service))["failures"] and it)
        service.http.put(f"/followers/{report['name']}", json={"cursor": report["failing"]})
        eventually(lambda: receiver.tried[-1]["data"]["id"] == "dropped")
        eventually(lambda: webhook_of(service)["failures"] >= 3)
        service.client.forget_follower(report["name"])
        receiver.answer = lambda request: 200
        eventually(lambda: list(service.client.followers()))
        finish(service, "later")
        assert receiver.told(1) == [(FINISHED, "later")]


FAULTY = """
import os
from dataclasses import replace
from scorelog.plugins import Plugin, Standing
from tests.support.coin import COIN

def evolve(state, event):
    return {}["slip"] if os.path.exists(__file__ + ".broken") else COIN.evolve(state, event)

GAME = replace(COIN, evolve=evolve, moves=lambda _: None, standing=lambda it: Standing(it[0] > 0))
PLUGIN = Plugin(games=[GAME])
"""


def test_a_slip_in_a_plugin_loses_no_message_and_is_named(tmp_path):
    (plugin := tmp_path / "faulty.py").write_text(FAULTY)
    env = WITH_SECRET | {"PYTHONPATH": str(ROOT)}
    with (
        Receiver(lambda request: 500) as receiver,
        Service(
            tmp_path / "data", "--webhook", receiver.url, "--plugin", plugin, env=env
        ) as service,
    ):
        service.client.open("coin", id="flip")
        flip = service.client.submit("flip", {"type": "toss", "heads": True})
        assert "moves gave None" in flip["moves_failed"]
        eventually(lambda: receiver.tried)
        (broken := tmp_path / "faulty.py.broken").touch()
        eventually(lambda: "KeyError('slip')" in (webhook_of(service)["error"] or ""))
        receiver.answer = lambda request: 200
        broken.unlink()
        assert receiver.told(1) == [(FINISHED, "flip")]
