import fcntl
import os
from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from scorelog.domain.yahtzee import solver
from tests.support.processes import RedisServer, Service

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


LONGEST_FIRST = ("test_installing", "test_chaos", "test_whole_games", "test_command_line")


def pytest_collection_modifyitems(items):
    """Begin with the files that take longest and end with the quickest, so that no core idles."""
    items.sort(
        key=lambda item: (
            item.path.stem not in LONGEST_FIRST,
            item.path.parent.name in ("rules", "importers", "store"),
        )
    )


@pytest.fixture(scope="session")
def solved(tmp_path_factory):
    """Gives a Yahtzee strategy, which only the first of the run's processes has to solve."""
    own = tmp_path_factory.getbasetemp()
    folder = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    @cache
    def strategy(joker):
        with (folder / f"strategy-{joker}").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not file.seek(0, os.SEEK_END):
                np.save(file, solver.solve(joker))
            file.seek(0)
            return np.load(file)

    return strategy


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """A stack on a real Redis, shared by the tests that leave it running."""
    with Service(tmp_path_factory.mktemp("service") / "data") as running:
        yield running


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server
