"""The commands queue: order, retries and schedules, and workers that stall or die."""

import logging
import threading
import zlib
from datetime import UTC, datetime, timedelta

import pytest
from redis import ConnectionError, OutOfMemoryError
from rq import Queue, RateLimit, Repeat, Retry
from rq.job import Dependency

from scorelog.services import queues
from scorelog.services.api.operations.status import status_of
from scorelog.services.base.keys import HOLDER
from scorelog.services.commands.writer import Writer
from scorelog.workers import bookkeeping, lease, ordered
from tests.support.queued import (
    OPEN_GAME,
    SHAKER,
    SUBMIT,
    before_the_next,
    numbered_roll,
    outcomes,
    roll,
    rolled,
)


@pytest.mark.parametrize(
    ("owner", "method"),
    [(bookkeeping.JobRecords, "start"), (Writer, "write"), (bookkeeping.JobRecords, "fail")],
)
def test_a_worker_that_stalls_and_wakes_changes_nothing(store, queue, monkeypatch, owner, method):
    """The first job is refused while it is first, and would be accepted any later."""
    early = roll(queue, 0)
    jobs = [queue.enqueue(OPEN_GAME, SHAKER), roll(queue, 1)]

    def another_takes_over():
        store.redis.delete(lease.LEASE, HOLDER)
        store.work(queues.COMMANDS)

    before_the_next(monkeypatch, owner, method, another_takes_over)
    assert rolled(store) == [1]
    assert list(map(outcomes, [early, *jobs])) == [['There is no game "d".'], [1], [2]]
    assert early.get_status() == "failed"


@pytest.mark.parametrize(
    ("owner", "method"), [(Writer, "write"), (bookkeeping.JobRecords, "succeed")]
)
def test_a_job_that_redis_interrupts_runs_again_before_the_next(
    store, queue, monkeypatch, owner, method
):
    def cut_off():
        raise ConnectionError

    store.open(SHAKER)
    jobs = [roll(queue, 1), roll(queue, 2)]
    before_the_next(monkeypatch, owner, method, cut_off)
    assert (rolled(store), list(map(outcomes, jobs))) == ([1, 2], [[2], [3]])


def test_a_job_that_kills_every_worker_is_failed_in_the_end(store, queue):
    store.open(SHAKER)
    fatal = roll(queue, 1, retry=Retry(3))
    store.redis.hset(
        fatal.key, mapping={"status": "started", bookkeeping.RERUNS: ordered.MOST_RERUNS - 1}
    )
    roll(queue, 2)
    assert rolled(store) == [2]
    assert "no worker got through it" in outcomes(fatal)[0]


@pytest.mark.parametrize("error", [ConnectionError(), OutOfMemoryError(status_code="OOM")])
def test_a_stored_command_succeeds_however_often_its_result_is_cut_off(
    store, queue, monkeypatch, error
):
    store.open(SHAKER)
    job, succeed, tries = roll(queue, 1), bookkeeping.JobRecords.succeed, []

    def cut_off(self, *jobs):
        tries.append(jobs)
        if len(tries) <= 3 * ordered.MOST_RERUNS:
            raise error
        succeed(self, *jobs)

    monkeypatch.setattr(ordered, "STAND_BY_SECONDS", 0)
    monkeypatch.setattr(bookkeeping.JobRecords, "succeed", cut_off)
    assert (rolled(store), outcomes(job)) == ([1], [2])


@pytest.mark.parametrize(("deaths", "outcome"), [(1, "2"), (2, "Its command is stored.")])
def test_a_stored_command_with_which_workers_died_is_not_said_to_have_done_nothing(
    store, queue, deaths, outcome
):
    store.open(SHAKER)
    store.submit("d", numbered_roll(1), key="one")
    job, reruns = roll(queue, 1, key="one"), deaths * ordered.MOST_RERUNS - 1
    store.redis.hset(job.key, mapping={"status": "started", bookkeeping.RERUNS: reruns})
    assert (rolled(store), str(*outcomes(job)).endswith(outcome)) == ([1], True)


@pytest.mark.parametrize(("key", "rolls"), [(None, 4), ("once", 1)])
def test_each_repetition_counts_unless_the_job_has_a_key(store, queue, key, rolls):
    store.open(SHAKER)
    job = roll(queue, 1, key=key, repeat=Repeat(times=3))
    assert (rolled(store), len(outcomes(job))) == ([1] * rolls, 4)


def test_another_applications_jobs_keep_their_rate_limit_when_they_are_freed(store, queue):
    opening, mail = queue.enqueue(OPEN_GAME, SHAKER), Queue("mail", store.redis)
    limit = RateLimit(key="mail", concurrency=1)
    jobs = [mail.enqueue("os.getpid", depends_on=opening, rate_limit=limit) for _ in range(3)]
    pickled = store.redis.hget(jobs[0].key, "data")
    store.work(queues.COMMANDS)
    assert [job.get_status() for job in jobs] == ["queued", "rate_limited", "rate_limited"]
    assert (mail.get_job_ids(), store.redis.hget(jobs[0].key, "data")) == ([jobs[0].id], pickled)


def test_jobs_that_fall_due_wait_for_a_slot_and_hand_it_on(store, queue):
    store.open(SHAKER)
    limit, past = RateLimit(key="k", concurrency=1), datetime.now(UTC) - timedelta(seconds=5)
    holder = Queue("mail", store.redis).enqueue("os.getpid", rate_limit=limit)
    for number in range(3):
        queue.enqueue_at(past, SUBMIT, "d", numbered_roll(number), rate_limit=limit)
    assert rolled(store) == []
    holder.cancel()
    assert rolled(store) == [0, 1, 2]


def test_scheduled_jobs_take_their_places_when_due_in_the_order_made(store, queue):
    store.open(SHAKER)
    past = datetime.now(UTC) - timedelta(seconds=5)
    for number in range(1, 9):
        queue.enqueue_at(past, SUBMIT, "d", numbered_roll(number))
    later = queue.enqueue_in(timedelta(hours=1), SUBMIT, "d", numbered_roll(99))
    roll(queue, 0)
    assert (rolled(store), later.get_status()) == (list(range(9)), "scheduled")


def test_dependents_follow_in_the_order_made_and_not_after_a_failure(store, queue):
    opening, refused = queue.enqueue(OPEN_GAME, SHAKER), queue.enqueue(SUBMIT, "d", {"type": "x"})
    for number in range(8):
        last = roll(queue, number, depends_on=opening)
    roll(queue, 9, depends_on=[opening, last])
    roll(queue, 8, depends_on=Dependency([refused], allow_failure=True))
    never = roll(queue, 99, depends_on=refused)
    assert (rolled(store), never.get_status()) == (list(range(10)), "deferred")
    assert queue.deferred_job_registry.get_job_ids() == [never.id]


def test_a_retry_goes_to_the_back_and_fails_only_when_none_is_left(store, queue):
    early, hopeless = roll(queue, 2, retry=Retry(1)), queue.enqueue(SUBMIT, "x", {}, retry=Retry(2))
    queue.enqueue(OPEN_GAME, SHAKER)
    roll(queue, 1)
    assert (rolled(store), outcomes(early)) == ([1, 2], [3])
    assert outcomes(hopeless) == ['There is no game "x".']


def test_rqs_other_options_hold(store, queue):
    store.open(SHAKER)
    forgotten, kept = roll(queue, 1, result_ttl=0), roll(queue, 2, result_ttl=-1)
    roll(queue, 99).cancel()
    roll(queue, 98).delete(remove_from_queue=False)
    repeated = roll(queue, 3, repeat=Repeat(1))
    roll(queue, 0, at_front=True)
    assert (rolled(store), outcomes(repeated)) == ([0, 1, 2, 3, 3], [6, 5])
    assert (store.redis.ttl(forgotten.key), store.redis.ttl(kept.key)) == (-2, -1)
    assert kept.id in queue.finished_job_registry


@pytest.mark.parametrize(
    ("fields", "because"),
    [
        ({"data": "junk"}, "not JSON"),
        ({"data": zlib.compress(b"[1, 2, 3, 4]")}, "does not run"),
        ({"data": f'["{SUBMIT}", null, 7, {{}}]'}, "arguments do not fit"),
        ({"data": f'["{SUBMIT}", null, ["d"], {{"x": 1}}]'}, "arguments do not fit"),
        ({"data": f'["{SUBMIT}", null, ["d", {{}}], {{"key": 7}}]'}, "key is text"),
        ({"data": '["\\ud800\\u001b", null, [], {}]'}, "does not run"),
        ({"status": "odd"}, "not as RQ writes it"),
        ({"created_at": "yesterday"}, "not as RQ writes it"),
        ({"timeout": "soon"}, "not as RQ writes it"),
        ({"description": b"\xff"}, "not as RQ writes it"),
        ({"meta": "[1]", "data": "junk"}, "not JSON"),
        ({"retries_left": 1, "retry_intervals": '["x"]', "data": "junk"}, "TypeError"),
        (
            {
                "origin": "scorelog-long",
                "data": f'["{queues.JOBS}.run_verify", null, [{{}}], {{}}]',
            },
            "does not run",
        ),
    ],
    ids=lambda value: str(value)[:70],
)
def test_an_odd_job_fails_with_its_reason_and_stops_nothing(store, queue, fields, because):
    store.open(SHAKER)
    store.redis.hset(roll(queue, 99).key, mapping=fields)
    roll(queue, 1)
    assert rolled(store) == [1]
    [failure] = status_of(store.backend, with_jobs=True).failures
    assert because in failure.reason


def test_entries_that_are_no_jobs_are_passed_over(store, queue):
    store.open(SHAKER)
    store.redis.set("rq:job:text", "not a hash")
    store.redis.hset("rq:job:empty", "status", "queued")
    store.redis.rpush(queue.key, "gone", b"\xff", "", "text", "empty")
    store.redis.zadd(queue.scheduled_job_registry.key, {"gone": 1, "text": 2})
    parent = roll(queue, 1)
    store.redis.sadd(parent.dependents_key, "gone", "text")
    roll(queue, 2)
    assert (rolled(store), outcomes(parent), queue.count) == ([1, 2], [2], 0)


def test_a_failed_job_is_logged_counted_and_expires(store, queue, caplog):
    job, longer = roll(queue, 1), roll(queue, 2, failure_ttl=10**6)
    with caplog.at_level(logging.WARNING):
        store.work(queues.COMMANDS)
    assert f"""The job '{job.id}' failed: 'There is no game "d".'""" in caplog.text
    assert status_of(store.backend).queues["scorelog"].failed == 2
    for key in (job.key, f"rq:results:{job.id}"):
        assert 0 < store.redis.ttl(key) <= 24 * 3600 < store.redis.ttl(longer.key)


def test_a_worker_that_stops_lets_go_of_the_queue(store, queue):
    roll(queue, 1)
    store.work(queues.COMMANDS)
    assert not store.redis.exists(lease.LEASE, HOLDER)


def test_a_worker_waits_for_a_job_and_does_not_keep_asking(store):
    """The move can return the job only if it has waited until that came."""
    waiting = store.backend.connect()
    later = threading.Timer(0.1, store.redis.rpush, ["queue", "first", "second"])
    later.start()
    assert waiting.blmove("queue", "queue", 3, "LEFT", "LEFT") == b"first"
    assert waiting.blmove("queue", "taken", 3) == b"first"
    assert [store.redis.lrange(it, 0, -1) for it in ("queue", "taken")] == [[b"second"], [b"first"]]
    assert waiting.blmove("empty", "taken", 0.01) is None
