"""Every test here runs against a real Redis, and against fakeredis with its journal."""

from itertools import count

import pytest

from scorelog.services import backend as backends
from tests.support.store import Store


@pytest.fixture(params=["redis", "fakeredis"])
def new_store(request, tmp_path):
    numbers = count()
    if request.param == "fakeredis":
        return lambda: Store(backends.in_process(tmp_path / f"{next(numbers)}.jsonl"))
    server = request.getfixturevalue("redis_server")
    server.client.flushall()
    return lambda: Store(backends.on_server(f"{server.url}/{next(numbers)}"))


@pytest.fixture
def store(new_store):
    return new_store()
