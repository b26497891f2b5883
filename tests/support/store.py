"""A backend with no worker running: the test says when work is done."""

import json

from scorelog.services import queues, requests
from scorelog.workers.worker import ThreadWorker, work


class Store:
    def __init__(self, backend):
        self.backend = backend
        self.redis, self.events = backend.redis, backend.store
        self.projections, self.writer = backend.projections, backend.writer()

    def send(self, request, writer=None):
        writer = writer or self.writer
        return json.loads(writer.reply(writer.write(request)))

    def open(self, body, key=None, **more):
        return self.send(requests.to_open(body | more, key))

    def submit(self, game_id, command, key=None, expected_version=None, writer=None):
        return self.send(requests.to_submit(game_id, command, key, expected_version), writer)

    def register(self, name):
        return self.send(requests.to_register({"name": name}))["id"]

    def work(self, queue=queues.FOLDS):
        work(self.backend, queue, ThreadWorker, burst=True)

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
        self.redis.delete(key)
        for version, fields in entries.items():
            self.redis.xadd(key, fields, id=f"{version}-0")
