"""Queued commands share appends and RQ's records, and end as if each had run alone."""

from random import Random

import pytest
from redis import ConnectionError

from scorelog.services import queues
from scorelog.services.base.keys import HOLDER
from scorelog.services.commands import requests
from scorelog.services.store.event_store import Deposed
from scorelog.workers import bookkeeping, ordered
from tests.support.queued import (
    OPEN_GAME,
    SHAKER,
    SUBMIT,
    before_the_next,
    commands_queue,
    numbered_roll,
    outcomes,
    roll,
    rolled,
)
from tests.support.stories import UNDO


def test_jobs_share_their_books_and_each_has_its_own_result(store, queue, monkeypatch):
    store.open(SHAKER)
    sizes, succeed = [], bookkeeping.JobRecords.succeed
    monkeypatch.setattr(
        bookkeeping.JobRecords,
        "succeed",
        lambda self, *jobs: sizes.append(len(jobs)) or succeed(self, *jobs),
    )
    monkeypatch.setattr(ordered, "BATCH_SECONDS", 60)
    jobs = [roll(queue, number) for number in range(31)]
    assert (rolled(store), sizes) == (list(range(31)), [1, 2, 4, 8, 16])
    assert list(map(outcomes, jobs)) == [[version] for version in range(2, 33)]
    assert (queue.finished_job_registry.count, queue.count) == (31, 0)


@pytest.mark.parametrize(
    ("owner", "method"), [(bookkeeping.JobRecords, "fail"), (bookkeeping.JobRecords, "put_off")]
)
@pytest.mark.parametrize("cut_off", [False, True])
def test_a_job_refused_inside_a_batch_is_never_run_after_later_ones(
    store, queue, monkeypatch, owner, method, cut_off
):
    def interrupt():
        if cut_off:
            raise ConnectionError

    monkeypatch.setattr(ordered, "BATCH_SECONDS", 60)
    store.open(SHAKER)
    jobs = [roll(queue, number) for number in range(4)]
    early = queue.enqueue(SUBMIT, "e", numbered_roll(0))
    jobs += [queue.enqueue(OPEN_GAME, SHAKER | {"id": "e"}), roll(queue, 4)]
    before_the_next(monkeypatch, owner, method, interrupt)
    assert (rolled(store), store.events.version("e")) == (list(range(5)), 1)
    assert list(map(outcomes, [early, *jobs])) == [
        ['There is no game "e".'],
        *([version] for version in (2, 3, 4, 5, 1, 6)),
    ]


def test_a_batch_that_is_cut_off_before_its_results_counts_once(store, queue, monkeypatch):
    store.open(SHAKER)
    succeed, cut = bookkeeping.JobRecords.succeed, []

    def cut_off_the_first_batch(self, *jobs):
        if len(jobs) > 1 and not cut:
            cut.append(jobs)
            raise ConnectionError
        succeed(self, *jobs)

    monkeypatch.setattr(bookkeeping.JobRecords, "succeed", cut_off_the_first_batch)
    jobs = [roll(queue, number) for number in range(8)]
    assert (rolled(store), len(cut)) == (list(range(8)), 1)
    assert list(map(outcomes, jobs)) == [[version] for version in range(2, 10)]


def test_a_job_that_comes_to_depend_on_a_running_batch_follows_it(store, queue, monkeypatch):
    store.open(SHAKER)
    jobs = [roll(queue, number) for number in range(3)]
    attempt = ordered.OrderedQueue._attempt_all

    def depend_meanwhile(self, batch):
        roll(queue, 3, depends_on=jobs[1:])
        return attempt(self, batch)

    monkeypatch.setattr(ordered.OrderedQueue, "_attempt_all", depend_meanwhile)
    assert rolled(store) == [0, 1, 2, 3]


def test_a_slow_batch_stores_its_results_before_it_goes_on(store, queue, monkeypatch):
    store.open(SHAKER)
    monkeypatch.setattr(ordered, "BATCH_SECONDS", 0)
    jobs = [roll(queue, number) for number in range(4)]
    to_submit, seen = requests.to_submit, []

    def looking(*args):
        seen.append(queue.finished_job_registry.count)
        return to_submit(*args)

    monkeypatch.setattr(requests, "to_submit", looking)
    assert (rolled(store), seen) == ([0, 1, 2, 3], [0, 1, 2, 3])
    assert list(map(outcomes, jobs)) == [[2], [3], [4], [5]]


def test_a_job_that_is_cancelled_as_its_batch_is_fetched_stays_cancelled(store, queue, monkeypatch):
    store.open(SHAKER)
    jobs = [roll(queue, number) for number in range(4)]
    before_the_next(monkeypatch, ordered.OrderedQueue, "_attempt_all", jobs[2].cancel)
    assert (rolled(store), jobs[2].get_status()) == ([0, 1, 3], "canceled")


def test_a_batch_shares_one_append(store, queue, monkeypatch):
    store.open(SHAKER)
    sizes, append = [], store.events.append_in_order
    monkeypatch.setattr(
        store.events,
        "append_in_order",
        lambda some, lease: sizes.append(len(some)) or append(some, lease),
    )
    monkeypatch.setattr(ordered, "BATCH_SECONDS", 60)
    for number in range(15):
        roll(queue, number)
    assert (rolled(store), sizes) == (list(range(15)), [2, 4, 8])


def test_nothing_is_stored_behind_a_command_that_another_writer_overtook(store, queue, monkeypatch):
    store.open(SHAKER), store.open(SHAKER, id="e")
    monkeypatch.setattr(ordered, "BATCH_SECONDS", 60)
    jobs = [queue.enqueue(SUBMIT, id, numbered_roll(n), key=str(n)) for n, id in enumerate("dde")]
    before_the_next(
        monkeypatch,
        store.events,
        "append_in_order",
        lambda: store.submit("d", numbered_roll(9), "9"),
    )
    assert rolled(store) == [0, 9, 1]
    assert [pointer.command_id for pointer in store.events.feed()[2:]] == list("0912")
    assert list(map(outcomes, jobs)) == [[2], [4], [2]]


def test_a_key_that_is_sent_again_lets_no_later_command_overtake(store):
    store.open(SHAKER, commands=[numbered_roll(0)]), store.open(SHAKER, id="e")
    again = requests.to_submit("d", numbered_roll(1), "A")
    drafts = [
        store.writer.draft(request)
        for request in (
            again,
            requests.to_submit("d", UNDO, "undo"),
            again,
            requests.to_submit("e", numbered_roll(2), "last"),
        )
    ]
    assert store.writer.write_in_order(drafts) == 1
    assert [pointer.command_id for pointer in store.events.feed()[2:]] == ["A"]


def test_a_batch_of_a_deposed_worker_stores_nothing(store):
    store.open(SHAKER)
    store.redis.set(HOLDER, "another")
    store.writer.lease = "mine"
    with pytest.raises(Deposed):
        store.writer.write_in_order([store.writer.draft(requests.to_submit("d", numbered_roll(1)))])
    assert store.events.version("d") == 1


def any_job(random):
    """With few games and keys, so that many are refused, repeated, or undo what is not stored."""
    id, key = random.choice("ddddef"), str(random.randrange(60))
    if random.random() < 0.1:
        return OPEN_GAME, [SHAKER | {"id": id}, key]
    command = UNDO if random.random() < 0.15 else numbered_roll(random.randrange(2))
    return SUBMIT, [id, command, None, key]


@pytest.mark.parametrize("seed", range(3))
def test_any_jobs_end_as_they_would_one_at_a_time(new_store, monkeypatch, seed):
    def run():
        store, random = new_store(), Random(seed)
        queue = commands_queue(store.redis)
        jobs = [queue.enqueue(OPEN_GAME, SHAKER, "first")]
        jobs += [queue.enqueue(job, *args) for job, args in map(any_job, [random] * 80)]
        store.work(queues.COMMANDS)
        results = [job.latest_result() for job in jobs]
        shown = [it.exc_string or it.return_value | {"opened_at": None} for it in results]
        return shown, [pointer[1:] for pointer in store.events.feed()]

    together = run()
    monkeypatch.setattr(bookkeeping.JobRecords, "fetch_plain", lambda self, ids: [])
    assert together == run()
