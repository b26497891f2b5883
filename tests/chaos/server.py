"""Redis as `scorelog serve` keeps it, on a disk of its own, and the ways to break it."""

import signal
import time
from contextlib import ExitStack, contextmanager

import psutil
import redis

from scorelog.cli.stack.redis_server import start_server
from scorelog.cli.stack.supervisor import Supervisor
from tests.support import needs
from tests.support.disks import SmallDisk
from tests.support.processes import eventually, is_gone

HALF_A_COMMAND = b"*1\r\n$5\r\nMULTI\r\n*5\r\n$4\r\nXADD\r\n$13\r\nscorelog:fe"
TEARS = (HALF_A_COMMAND, bytes(4_096), HALF_A_COMMAND + bytes(700))


class KeptRedis(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.disk = self.enter_context(SmallDisk(folder / "disk"))
        self.socket, self._folder = folder / "redis.sock", self.disk.path / "redis"
        supervisor = self.enter_context(Supervisor())
        self.url = start_server(needs.redis_server(), self._folder, self.socket, supervisor)
        self.client = redis.Redis.from_url(self.url)

    def kill(self, tear=b""):
        """Return once its supervisor has it running again."""
        process = self._process()
        process.send_signal(signal.SIGSTOP)
        eventually(lambda: process.status() == psutil.STATUS_STOPPED)
        files = self._folder / "appendonlydir"
        name = (files / "appendonly.aof.manifest").read_text().splitlines()[-1].split()[1]
        with (files / name).open("ab") as newest:
            newest.write(tear)
        process.kill()
        self._await_return(process)

    def stall(self, seconds):
        process = self._process()
        process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        process.send_signal(signal.SIGCONT)

    def fill_disk(self):
        """Redis ends at the first write that it cannot sync."""
        process = self._process()
        self.disk.fill()
        eventually(lambda: is_gone(process))
        time.sleep(0.3)
        self.disk.make_room()
        self._await_return(process)

    @contextmanager
    def full(self):
        eventually(lambda: self.client.config_set("maxmemory", 1))
        try:
            yield
        finally:
            self.client.config_set("maxmemory", 0)

    def stay_away(self, seconds, expiring):
        """With no room on its disk, Redis is not started again. Some keys expire meanwhile."""
        process, keys = self._process(), self.client.keys(expiring)
        with self.client.pipeline() as last_words:
            for key in keys:
                last_words.pexpire(key, 500, lt=True)
            last_words.execute()
        process.send_signal(signal.SIGSTOP)
        self.disk.fill()
        process.kill()
        time.sleep(seconds)
        self.disk.make_room()
        self._await_return(process)

    def _process(self):
        return psutil.Process(eventually(lambda: self.client.info("server"), 90)["process_id"])

    def _await_return(self, old):
        eventually(lambda: is_gone(old) and self.client.ping(), 90)
