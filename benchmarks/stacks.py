"""A durable Redis on loopback, with scorelog on it."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.matches import count_events, pbp_file
from scorelog.cli.stack.redis_server import COMPACT
from tests.support.processes import SCORELOG, RedisServer, Service, eventually

_COMPACT = [word for name, value in COMPACT.items() for word in (f"--{name}", value)]


@contextmanager
def stack(
    folder: Path,
    command: Path | str = SCORELOG,
    flags: Sequence[str] = (),
    env: dict[str, str] | None = None,
) -> Iterator[tuple[RedisServer, Service]]:
    with (
        RedisServer(folder / "redis", *_COMPACT) as redis,
        Service(
            folder / "data", "--redis", redis.url, *flags, command=[command], env=env
        ) as service,
    ):
        _await_workers(service)
        yield redis, service


@contextmanager
def own_stack(data: Path, command: Path | str = SCORELOG) -> Iterator[Service]:
    """The default stack, which starts its own Redis."""
    with Service(data, command=[command]) as service:
        _await_workers(service)
        yield service


def _await_workers(service: Service) -> None:
    status = service.client.status
    eventually(lambda: all(queue["workers"] for queue in status()["queues"].values()))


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
    return max(map(peak_of, [service.process, *service.children()]))


def peak_of(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def peak_memory(service: Service, work: Callable[[], object]) -> float:
    """Return the most MB that all its processes together have while the work is done."""
    totals = []
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not wait([working], 0.2).done:
            with suppress(psutil.NoSuchProcess):
                processes = [psutil.Process(service.process.pid), *service.children()]
                totals.append(sum(it.memory_full_info().pss for it in processes))
        working.result()
    return max(totals) / 1e6
