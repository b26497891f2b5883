"""Real processes on loopback, each ended by whoever started it."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import redis

from scorelog.plugins.yahtzee.strategies import Strategies
from scorelog.services.client import Client
from tests.support import needs

SCORELOG = str(Path(sys.executable).with_name("scorelog"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(httpx.TransportError, redis.ConnectionError, redis.TimeoutError):
            if value := condition():
                return value
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)


def environment(with_redis=True, **extra):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("SCORELOG_")}
    return clean | ({} if with_redis else {"PATH": str(Path(SCORELOG).parent)}) | extra


def scorelog(*args, with_redis=True, input=None, **env):
    return subprocess.run(
        [SCORELOG, *map(str, args)],
        env=environment(with_redis, **env),
        input=input or "",
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Process:
    def __init__(self, command, **options):
        self.command, self.options = [str(word) for word in command], options
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, **self.options)

    def children(self):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.process.pid).children(recursive=True)
        return []

    def child(self, last_word):
        """The live child whose command line ends so, or that is a program so named."""
        for child in self.children():
            with suppress(psutil.Error):
                if not is_gone(child) and (
                    " ".join(child.cmdline()).split()[-1:] == [last_word]
                    or last_word in child.name()
                ):
                    return child
        return None

    def kill(self):
        """SIGKILL for it and all its children."""
        children = self.children() if self.process.poll() is None else []
        self.process.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.process.wait()
        if self.process.stdout:
            self.process.stdout.close()
        eventually(lambda: all(map(is_gone, children)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class RedisServer(Process):
    def __init__(self, folder, *settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)
        command = [
            needs.redis_server(),
            "--bind",
            "127.0.0.1",
            "--port",
            self.port,
            "--dir",
            folder,
        ]
        durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
        super().__init__([*command, *durable, *settings], stdout=subprocess.DEVNULL)

    def start(self):
        super().start()
        eventually(self._answers)

    def _answers(self):
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True


class Service(Process):
    """`scorelog serve`, with `http` for raw requests under /api/v1 and a `client`."""

    def __init__(self, data, *args, with_redis=True, token=None, command=(SCORELOG,), env=None):
        if with_redis and "--redis" not in args:
            needs.redis_server()
        data.parent.mkdir(parents=True, exist_ok=True)
        self.data, self.token, self.log = data, token, data.with_suffix(".log")
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.client = Client(self.url, token)
        self.http = httpx.Client(base_url=f"{self.url}/api/v1", timeout=30)
        env = environment(with_redis, **({"SCORELOG_TOKEN": token} if token else {}), **env or {})
        with self.log.open("ab") as log:
            self._log = os.dup(log.fileno())
        command = [*command, "serve", "--data", data, "--port", port, "--json", *args]
        super().__init__(command, env=env, stdout=subprocess.PIPE, stderr=self._log)

    def start(self):
        super().start()
        line = self.process.stdout.readline()
        assert line, self.log.read_text()
        self.banner = json.loads(line)

    def run(self, *args, **options):
        token = {"SCORELOG_TOKEN": self.token} if self.token else {}
        return scorelog(*args, SCORELOG_URL=self.url, **token, **options)

    def json(self, *args, **options):
        done = self.run(*args, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def redis(self):
        return redis.Redis.from_url(self.banner["redis"])

    def learn(self, solved, *jokers):
        """Give it Yahtzee strategies that are solved already."""
        strategies = Strategies(self.redis(), None, None)
        for joker in jokers:
            strategies.keep(joker, solved(joker))

    def settle(self):
        """Wait until every projection is up to date."""
        eventually(lambda: self.client.status()["unfolded_games"] == 0, 60)

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        self.http.close()
        os.close(self._log)
