"""A forked worker that has grown ends after its job, so that its parent forks a small one."""

import threading
from itertools import count

import pytest

from scorelog.services import queues
from scorelog.workers import parent
from scorelog.workers.worker import ThreadWorker, work


class Worker(parent.ForkedWorker, ThreadWorker):
    pass


@pytest.mark.parametrize(
    ("growth", "at_work", "left"),
    [(0, set(), 0), (1, set(), 1), (1, {"projection"}, 0), (1, {"replay"}, 0)],
)
def test_a_worker_ends_once_it_has_grown_and_no_thread_is_at_work(
    store, monkeypatch, growth, at_work, left
):
    sizes = count(1, growth * (parent.MOST_GROWTH + 1))
    monkeypatch.setattr(parent, "_own_memory", lambda: next(sizes))
    monkeypatch.setattr(threading, "enumerate", lambda: [threading.Thread(name=n) for n in at_work])
    queue = store.backend.queues.long
    for _ in range(2):
        queue.enqueue(f"{queues.JOBS}.run_verify", {})
    work(store.backend, queues.LONG, Worker, burst=True)
    assert queue.count == left
