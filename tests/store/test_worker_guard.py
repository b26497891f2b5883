import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rq import Callback, Queue
from rq.webhook import Webhook

from scorelog.services import queues
from scorelog.workers.guard import OwnJob
from scorelog.workers.worker import ThreadWorker
from tests.support.queued import before_the_next

CALLED = []
OPEN_GAME = "scorelog.workers.jobs.open_game"


def foreign(*args):
    CALLED.append(args)


def failure_of(store, job):
    store.work(queues.COMMANDS)
    assert job.get_status() == "failed"
    assert (CALLED, store.events.streams()) == ([], [])
    return job.latest_result().exc_string


@pytest.mark.parametrize("function", [f"{__name__}.foreign", "scorelog.workers.jobs.run_replay"])
def test_a_worker_runs_only_its_queues_own_jobs(store, function):
    assert "does not run" in failure_of(store, store.backend.queues.commands.enqueue(function))


@pytest.mark.parametrize("hook", ["on_success", "on_failure"])
def test_callbacks_are_not_run(store, hook):
    options = {hook: Callback(f"{__name__}.foreign")}
    job = store.backend.queues.commands.enqueue(OPEN_GAME, {"kind": "dice"}, **options)
    assert "no callbacks" in failure_of(store, job)


def test_webhooks_are_not_sent(store):
    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            foreign(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        hooks = [Webhook(url, "finished"), Webhook(url, "failed")]
        job = store.backend.queues.commands.enqueue(OPEN_GAME, {"kind": "dice"}, webhooks=hooks)
        try:
            assert "webhooks" in failure_of(store, job)
        finally:
            server.shutdown()


def test_a_pickled_job_is_not_unpickled_and_says_what_to_do(store):
    job = Queue(queues.COMMANDS, connection=store.redis).enqueue(OPEN_GAME, {"kind": "dice"})
    assert 'serializer="json"' in failure_of(store, job)


@pytest.mark.parametrize("step", ["restore", "perform"])
def test_a_job_that_was_taken_is_done_whenever_the_worker_is_told_to_stop(store, monkeypatch, step):
    workers = []
    monkeypatch.setattr(ThreadWorker, "_install_signal_handlers", lambda it: workers.append(it))
    first, second = (
        store.backend.queues.long.enqueue("scorelog.workers.jobs.run_verify", {}) for _ in range(2)
    )
    before_the_next(monkeypatch, OwnJob, step, lambda: workers[0]._shutdown())
    store.work(queues.LONG)
    assert (first.get_status(), second.get_status()) == ("finished", "queued")
