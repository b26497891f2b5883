"""A durable Redis on loopback, with scorelog on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import RedisServer, Service, eventually


@contextmanager
def stack(folder: Path) -> Iterator[tuple[RedisServer, Service]]:
    with (
        RedisServer(folder / "redis") as redis,
        Service(folder / "data", "--redis", redis.url) as service,
    ):
        status = service.client.status
        eventually(lambda: all(queue["workers"] for queue in status()["queues"].values()))
        yield redis, service


def port_of(service: Service) -> int:
    return int(service.url.rpartition(":")[2])
