"""The faults of the harness, each a method that returns once its part may run again."""

import signal
import time

from rq import Worker

from scorelog.services import queues
from scorelog.workers.lease import LEASE_MS
from tests.chaos.server import TEARS
from tests.support import duel
from tests.support.processes import eventually, is_gone

TIME_OUT = 0.5


class Faults:
    def kill_worker(self):
        eventually(lambda: self.workers.child(queues.FOLDS)).kill()

    def kill_keeper(self):
        eventually(lambda: self.workers.child(queues.PROJECTIONS)).kill()

    def kill_queue_workers(self):
        eventually(lambda: self.workers.child(queues.COMMANDS)).kill()
        self.standby.kill()
        self.standby.start()

    def stall_queue_worker(self):
        """For longer than its lease. They take turns, since either may hold it."""
        own = eventually(lambda: self.workers.child(queues.COMMANDS))
        worker = (own, self.standby.process)[self.faults["stall_queue_worker"] % 2]
        worker.send_signal(signal.SIGSTOP)
        time.sleep(LEASE_MS / 1_000 + 0.3)
        worker.send_signal(signal.SIGCONT)

    def kill_api(self):
        self.api.kill()
        self.api.start()

    def kill_redis(self):
        self.redis.kill()

    def tear_tail(self):
        self.redis.kill(TEARS[self.faults["tear_tail"] % len(TEARS)])

    def fill_disk(self):
        self.redis.fill_disk()

    def fill_memory(self):
        """Meanwhile reads must go on, and no worker may end."""
        workers = self._registered_workers()
        with self.redis.full():
            time.sleep(1)
            for path in ("/status", "/projections/careers", f"{self.api.url}/metrics"):
                self.noticed["reads refused by a full Redis"] += not self._is_answered(path)
        self.noticed["workers ended by a full Redis"] += any(map(is_gone, workers))

    def outlast_registration(self):
        """Redis is away until the workers' registration has expired, which is cut short for it."""
        workers = self._registered_workers()
        self.redis.stay_away(self.outage_seconds, expiring="rq:worker:*")
        self.outage_seconds = 1
        self.noticed["workers ended by an outage"] += any(map(is_gone, workers))
        self._registered_workers()

    def break_and_mend_plugin(self):
        """At the same revision. Nothing but a start says that it is mended."""
        game = self._open_a_duel()
        self.broken.touch()
        self._restart_workers()
        eventually(lambda: self._is_stuck(game), 90)
        self.broken.unlink()
        self._restart_workers()
        eventually(lambda: "stuck" not in self.client.game(game), 90)

    def merge_or_part(self):
        ann, *others = self.players
        if (turn := self.faults["merge_or_part"]) % 2:
            self.client.undo_player(ann)
        else:
            self.client.merge_player(ann, [*others, "Seat 1"][turn // 2 % 3])

    def _is_answered(self, path):
        """The proxy's short time-out can cost a request, so it is asked thrice."""
        return any(eventually(lambda: self.api.http.get(path)).is_success for _ in range(3))

    def _is_stuck(self, game):
        """Replay it unless it is. An earlier fault may have cost the job."""
        if "stuck" in self.client.game(game):
            return True
        self.api.http.post("/jobs", json={"type": "replay", "game": game})
        return time.sleep(1)

    def _open_a_duel(self):
        key = f"duel-{self.faults['break_and_mend_plugin']}-{len(self.acknowledged)}"
        game = self.client.open("duel", commands=[duel.HIT, duel.LUCKY, duel.HIT], key=key)
        self.acknowledged[key] = game["id"], game["version"], hash(repr(game))
        return game["id"]

    def _restart_workers(self):
        self.workers.kill()
        self.workers.start()

    def _registered_workers(self):
        """Return the worker processes, once `worker --check` would find each."""

        def all_of_them():
            workers = [self.workers.child(queue) for queue in queues.ALL]
            pids = {worker.pid for worker in Worker.all(self.redis.client)}
            return all(worker and worker.pid in pids for worker in workers) and workers

        return eventually(all_of_them, 90)

    def stall_redis(self):
        self.redis.stall(2 * TIME_OUT)

    def drop_replies(self):
        self.proxy.replies_to_drop = 3
        eventually(lambda: not self.proxy.replies_to_drop)

    def empty_queue(self):
        """With the worker away, so that a wake-up is really there to lose."""
        self.kill_worker()
        eventually(lambda: self.store.events.marks.count_unfolded())
        time.sleep(0.05)
        self.store.backend.queues.folds.empty()

    def replay(self):
        eventually(lambda: self.api.http.post("/jobs", json={"type": "replay"}).is_success)

    def rebuild(self):
        names = list(self.store.backend.plugins.projections)
        job = {"type": "replay", "projection": names[self.faults["rebuild"] % len(names)]}
        eventually(lambda: self.api.http.post("/jobs", json=job).is_success)

    FAULTS = (
        *(kill_worker, kill_keeper, kill_api, kill_redis, stall_redis, tear_tail, fill_disk),
        *(drop_replies, empty_queue, replay, rebuild, kill_queue_workers, stall_queue_worker),
        *(fill_memory, outlast_registration, break_and_mend_plugin, merge_or_part),
    )
