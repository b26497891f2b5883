"""A backend with no worker running: the test says when work is done."""

import json
from dataclasses import replace

import pytest

from scorelog.services import queues
from scorelog.services.base.background import beating
from scorelog.services.base.plugins import Plugins
from scorelog.services.commands import requests
from scorelog.services.jobs.catalogue import jobs_of
from scorelog.services.jobs.long import job_report, start_job
from scorelog.services.projections.across.reports import reports
from scorelog.services.projections.across.runner import runner_of
from scorelog.services.projections.across.store import Slot
from scorelog.services.projections.views.store import ViewStore
from scorelog.services.store.records import Record
from scorelog.workers.sweeper import sweep
from scorelog.workers.worker import ThreadWorker, work
from tests.support.processes import eventually

in_streams = pytest.mark.parametrize("new_store", ["redis", "fakeredis"], indirect=True)
"""For a test that takes events out of Redis. A journal that has lost one does not open."""


def misspell_view(store, game_id):
    """It is left uncompressed, as earlier releases stored views."""
    [(version, _, document)] = store.projections.shown([game_id])
    key = store.projections.generations.served().key("view", game_id)
    store.redis.set(
        key, b"%d\n\n%s" % (version, document.replace(b'"summary":"', b'"summary":"Eve'))
    )


class Store:
    def __init__(self, backend):
        self.backend = backend
        self.redis, self.events = backend.redis, backend.store
        self.projections, self.writer = backend.projections, backend.writer()

    def send(self, request, writer=None):
        writer = writer or self.writer
        return json.loads(writer.reply(writer.write(request)))

    def open(self, body, key=None, **more):
        return self.send(requests.to_open(body | more, key, self.backend.plugins))

    def submit(self, game_id, command, key=None, expected_version=None, writer=None):
        return self.send(requests.to_submit(game_id, command, key, expected_version), writer)

    def register(self, name):
        return self.send(requests.to_register({"name": name}))["id"]

    def work(self, queue=queues.FOLDS):
        work(self.backend, queue, ThreadWorker, burst=True)

    def folding(self):
        """Keep folding in the background, for a job that waits until its games have views."""
        return beating(self.work, every=0.02)

    def keep_projections(self, seconds=30):
        """Until each has caught up or is stuck."""
        eventually(lambda: not runner_of(self.backend).tend(), seconds)

    def settle(self):
        """Do all that workers would, after a sweep."""
        sweep(self.backend)
        self.work(queues.LONG)
        self.work()
        self.keep_projections()

    def values(self, projection):
        items, _ = Slot(self.redis, projection, "served").page(None, 10**6)
        return {key: json.loads(value) for key, value in items}

    def report(self, projection):
        return next(report for report in reports(self.backend) if report.name == projection)

    def run(self, job):
        """A long job's result, or its problem."""
        request = jobs_of(self.backend.plugins)[job["type"]].request(**job)
        started = start_job(self.backend.queues.long, request)
        self.work(queues.LONG)
        report = job_report(self.backend.queues.long, started.id)
        return report.problem or report.result

    def with_plugins(self, **plugins):
        """Another process on the same store, which has these beside the built-in plug-ins."""
        loaded = Plugins(plugins)
        kind = type("Twin", (type(self.events),), {"plugins": property(lambda _: loaded)})
        events = object.__new__(kind)
        events.__dict__ = vars(self.events)  # A journal's size and index must stay shared.
        views = ViewStore(self.redis, events.plugins)
        return Store(replace(self.backend, store=events, projections=views, strategies=None))

    def shown(self, game_id):
        [shown] = self.projections.shown([game_id])
        return shown and json.loads(shown.document)

    def listed(self, name):
        return [
            json.loads(view.document)["id"] for view in self.projections.page(name, None, 10**6)[0]
        ]

    def everything_shown(self):
        prefix = self.projections.generations.served().key("list")
        names = sorted(key.decode().removeprefix(prefix) for key in self.redis.keys(prefix + "*"))
        return self.projections.shown(self.events.streams()), {
            name: self.listed(name) for name in names
        }

    def delete_projections(self):
        self.redis.delete(*self.redis.keys("scorelog:view:*"))

    def rewrite(self, game_id, change):
        """Damage a stream: `change` takes its entries, a dict by version, and alters it."""
        key = f"scorelog:stream:{game_id}"
        entries = {r.version: {"e": r.body, "h": r.hash} for r in self.events.read(game_id)}
        change(entries)
        if self.backend.in_process:
            assert len(entries) == self.events.version(game_id), "Mark this test with in_streams."
            damaged = [
                Record(version, e["e"], e["h"], e.get("s")) for version, e in entries.items()
            ]
            self.events.put_back(game_id, damaged)
            return
        self.redis.delete(key)
        for version, fields in entries.items():
            self.redis.xadd(key, fields, id=f"{version}-0")
