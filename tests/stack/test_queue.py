"""Jobs as RQ's users write them, with real workers."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count
from random import Random

import httpx
import psutil
import pytest
from rq import Retry, Worker
from rq.job import Job
from rq.serializers import JSONSerializer

from scorelog.domain.errors import NotAllowed, Refused
from scorelog.services.base.pacing import wait_until
from scorelog.services.client import Client
from tests.manual.test_examples import examples_of
from tests.support.needs import ROOT
from tests.support.processes import SCORELOG, Process, RedisServer, Service, environment, eventually
from tests.support.queued import OPEN_GAME, SUBMIT, commands_queue, numbered_roll, numbers_in
from tests.support.stories import match, point

MILLION = {"type": "simulate", "players": ["weak"] * 2, "format": "best-of-5", "count": 10**6}
SLOW_DICE = """
import pathlib, time
from scorelog.domain import dice
from scorelog.services.plugins import Plugin

def decide(*args):
    mark = pathlib.Path(__file__).with_name("stall")
    if mark.exists():
        mark.unlink()
        time.sleep(1)
    return real(*args)

real = dice.GAME.decide
object.__setattr__(dice.GAME, "decide", decide)
PLUGIN = Plugin()
"""


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queue")
    (folder / "slow_dice.py").write_text(SLOW_DICE)
    flags = ("--workers", "3", "--plugin", folder / "slow_dice.py")
    with Service(folder / "data", *flags, token="s3cret") as service:
        eventually(lambda: service.client.status()["queues"]["scorelog"]["workers"] == 3, 60)
        yield service


@pytest.fixture
def queue(api):
    return commands_queue(api.redis())


def outcome(job):
    result = eventually(job.latest_result)
    return result.exc_string or result.return_value["version"]


def own_workers(api, queue, *states):
    own = {child.pid for child in api.children()}
    return [w for w in Worker.all(queue=queue) if w.pid in own and w.get_state() in states]


def process_running(job):
    eventually(lambda: job.get_status() == "started")
    job.refresh()
    return psutil.Process(Worker.find_by_key(f"rq:worker:{job.worker_name}", job.connection).pid)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "stalled"])
def test_another_worker_finishes_the_job_first_and_the_old_one_changes_nothing(api, queue, fault):
    game = api.client.open("dice")["id"]
    (api.data.parent / "stall").touch()
    jobs = [queue.enqueue(SUBMIT, game, numbered_roll(number)) for number in range(5)]
    worker = process_running(jobs[0])
    eventually(lambda: not (api.data.parent / "stall").exists())
    worker.send_signal(fault)
    assert list(map(outcome, jobs)) == [2, 3, 4, 5, 6]
    if fault == signal.SIGSTOP:
        worker.resume()
        time.sleep(1.5)
    assert numbers_in(api.client.events(game)) == [0, 1, 2, 3, 4]
    assert [len(job.results()) for job in jobs] == [1] * 5


def test_workers_that_are_asked_to_stop_fail_no_job(api, queue):
    game = api.client.open("dice")["id"]
    jobs = queue.enqueue_many(
        [queue.prepare_data(SUBMIT, [game, numbered_roll(n)]) for n in range(400)]
    )
    for _ in range(6):
        for worker in own_workers(api, queue, "busy"):
            with suppress(ProcessLookupError):
                os.kill(worker.pid, signal.SIGTERM)
        time.sleep(0.3)
    eventually(queue.is_empty, 60)
    assert {job.get_status() for job in jobs} == {"finished"}
    assert numbers_in(api.client.events(game)) == list(range(400))


def test_a_key_counts_once_in_each_game(api, queue):
    for _ in range(2):
        for game in "bc":
            assert outcome(queue.enqueue(OPEN_GAME, match(id=game), key="open")) == 1
            assert outcome(queue.enqueue(SUBMIT, game, point(1), key="point-1")) == 2
    assert "used for another request" in outcome(
        queue.enqueue(SUBMIT, "b", point(2), key="point-1")
    )


def test_a_retry_under_its_key_reads_its_own_result(api, queue):
    assert outcome(queue.enqueue(SUBMIT, "late", point(1), key="p")) == 'There is no game "late".'
    api.client.open(**match(id="late"))
    assert outcome(queue.enqueue(SUBMIT, "late", point(1), key="p")) == 2


def test_scheduled_retried_and_dependent_jobs_run(api, queue):
    opening = queue.enqueue_in(timedelta(seconds=2), OPEN_GAME, {"kind": "dice", "id": "later"})
    retried = queue.enqueue(SUBMIT, "later", numbered_roll(2), retry=Retry(5, interval=3))
    dependent = queue.enqueue(SUBMIT, "later", numbered_roll(1), depends_on=opening)
    assert (outcome(opening), {outcome(dependent), outcome(retried)}) == (1, {2, 3})


@pytest.mark.parametrize(
    ("version", "odd_id"),
    [("1.16.2", "court1:point1"), ("2.0.0", "court 1"), ("2.6.0", "court1.point1")],
)
def test_older_clients_run_the_manuals_example_and_may_use_their_ids(
    api, tmp_path, version, odd_id
):
    install = [
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        tmp_path,
        f"rq=={version}",
        "croniter",
        "pytz",
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    game = f"rq-{version.replace('.', '-')}"
    (_, example), *_ = examples_of(ROOT / "docs/jobs.md")
    program = f"""{example.replace('"final"', repr(game))}
import rq
assert rq.VERSION == {version!r}
job = queue.enqueue({SUBMIT!r}, {game!r}, {point(1)}, job_id={odd_id!r})
assert job.latest_result(timeout=4).return_value["id"] == {game!r}
"""
    env = environment(PYTHONPATH=str(tmp_path), REDIS_URL=api.banner["redis"])
    done = subprocess.run(
        [sys.executable, "-c", program], env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_failures_show_with_their_reasons_to_whoever_holds_the_token(api, queue):
    job = queue.enqueue(SUBMIT, "secret-game", point(1), key="point-7")
    reason = outcome(job)
    status = api.run("status").stdout
    assert f"{job.id}: {reason}\n  submit('secret-game', " in status
    assert "key='point-7'" in status
    assert reason in api.log.read_text()
    public = api.http.get("/status")
    assert public.json()["queues"]["scorelog"]["failed"] > 0
    assert "secret-game" not in public.text
    by_code = 'scorelog_job_failures_total{code="no_such_game",queue="scorelog"}'
    for headers, shown in (({}, False), ({"Authorization": "Bearer s3cret"}, True)):
        metrics = httpx.get(f"{api.url}/metrics", headers=headers).text
        assert ('scorelog_failed_jobs{queue="scorelog"}' in metrics, by_code in metrics) == (
            True,
            shown,
        )


def test_a_long_job_with_an_idempotency_key_counts_once(api):
    job, appends = {"type": "simulate", "players": ["weak", "weak"]}, api.client.status()["appends"]
    first = api.client.run(job, key="once")
    assert api.client.run(job, key="once") == first
    with pytest.raises(Refused, match="used for another request"):
        api.client.run(job | {"seed": 1}, key="once")
    api.redis().delete(*api.redis().keys("rq:*:job-*"))
    assert api.client.run(job, key="once")["id"] == first["id"]
    assert api.client.status()["appends"] == appends + 1


def test_long_jobs_are_cancelled_running_or_waiting(api):
    failed = api.client.status()["queues"]["scorelog-long"]["failed"]
    ids = [api.client.call("POST", "/jobs", MILLION)["id"] for _ in range(4)]
    statuses = ["started"] * 3 + ["queued"]
    eventually(lambda: [job["status"] for job in api.client.status()["jobs"]] == statuses)
    with Client(api.url) as stranger, pytest.raises(NotAllowed):
        stranger.cancel(ids[0])
    for id in reversed(ids):
        api.run("cancel", id)
        report = eventually(lambda id=id: api.client.cancel(id)["problem"])
        assert report["code"] == "job_cancelled"
    assert api.client.run({"type": "verify"})["ok"]
    assert api.client.status()["queues"]["scorelog-long"]["failed"] == failed


def test_ctrl_c_cancels_the_job(api):
    command = [SCORELOG, "tennis", "simulate", "weak", "weak", "--format", "best-of-5"]
    env = environment(SCORELOG_URL=api.url, SCORELOG_TOKEN=api.token)
    with Process([*command, "--count", 10**6], env=env) as simulation:
        [job] = eventually(
            lambda: [j for j in api.client.status()["jobs"] if j["progress"]["done"]]
        )
        simulation.process.send_signal(signal.SIGINT)
        simulation.process.wait(30)
    problem = eventually(lambda: api.http.get(f"/jobs/{job['id']}").json()["problem"])
    assert problem["code"] == "job_cancelled"


def test_a_long_job_fails_with_the_cause_when_its_worker_is_stopped(api):
    id = api.client.call("POST", "/jobs", MILLION)["id"]
    process_running(Job.fetch(id, api.redis(), JSONSerializer)).terminate()
    problem = eventually(lambda: api.http.get(f"/jobs/{id}").json()["problem"])
    assert problem["code"] == "worker_stopped"


def test_a_worker_waits_for_redis_and_says_so(tmp_path):
    with RedisServer(tmp_path) as redis:
        redis.kill()
        command = [SCORELOG, "worker", "--redis", redis.url]
        with Process(
            command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as worker:
            assert b"Waiting for Redis at" in worker.process.stdout.readline()
            redis.start()
            assert outcome(commands_queue(redis.client).enqueue(OPEN_GAME, {"kind": "dice"})) == 1


def test_two_thousand_commands_keep_their_order_while_workers_are_killed(api, queue):
    games, random = [f"ordered-{number}" for number in range(20)], Random(1)
    turns = random.sample(games * 99, 99 * 20)
    counts = {game: count() for game in games}
    wanted = [
        *((OPEN_GAME, [{"kind": "dice", "id": game}]) for game in games),
        *((SUBMIT, [game, numbered_roll(next(counts[game]))]) for game in turns),
    ]
    jobs = queue.enqueue_many([queue.prepare_data(*job) for job in wanted])
    kills, deadline = 0, time.monotonic() + 240

    def has_shrunk_to(length):
        return queue.count <= length

    while queue.count:
        assert time.monotonic() < deadline
        # Mostly the one that is at work, and sometimes one that stands by.
        workers = own_workers(api, queue, "busy") or own_workers(api, queue, "idle")
        with suppress(ProcessLookupError, IndexError):
            os.kill(random.choice(workers).pid, signal.SIGKILL)
            kills += 1
        wait_until(partial(has_shrunk_to, max(queue.count - 300, 0)), 2)
    assert kills >= 3
    assert {job.get_status() for job in jobs} == {"finished"}
    assert [numbers_in(api.client.events(game)) for game in games] == [list(range(99))] * 20
