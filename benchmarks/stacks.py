"""A durable Redis on loopback, with scorelog on it."""

import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.matches import count_events, pbp_file
from tests.support.processes import SCORELOG, RedisServer, Service, eventually


@contextmanager
def stack(
    folder: Path,
    command: Path | str = SCORELOG,
    flags: Sequence[str] = (),
    env: dict[str, str] | None = None,
) -> Iterator[tuple[RedisServer, Service]]:
    with (
        RedisServer(folder / "redis") as redis,
        Service(
            folder / "data", "--redis", redis.url, *flags, command=[command], env=env
        ) as service,
    ):
        status = service.client.status
        eventually(lambda: all(queue["workers"] for queue in status()["queues"].values()))
        yield redis, service


def port_of(service: Service) -> int:
    return int(service.url.rpartition(":")[2])


def import_matches(service: Service, copies: int) -> None:
    upload = service.client.upload(io.BytesIO(pbp_file(copies)))
    records = service.client.run({"type": "import", "upload": upload})["records"]
    assert sum(record.get("version", 0) for record in records) == copies * count_events()
    assert service.client.status()["unfolded_games"] == 0


def await_projections(service: Service) -> None:
    """So that the next measurement does not share the machine with their catching up."""
    while any(p["behind"] for p in service.http.get("/projections").json().get("items", ())):
        time.sleep(0.05)


def largest_process(service: Service) -> float:
    """Return the most memory, in MB, that any of its own processes has had."""
    own = [service.process, *service.children()]
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in own]
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024 / 1e6
