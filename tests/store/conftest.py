"""Every test here runs against a real Redis, and against a journal with its fakeredis."""

from functools import partial
from itertools import count

import pytest
from fakeredis import FakeRedis, FakeServer
from redis import Redis

from scorelog.services import backend as backends
from scorelog.services.store.redis import RedisEventStore
from tests.support.queued import commands_queue
from tests.support.store import Store


@pytest.fixture(params=["redis", "journal"])
def new_store(request, tmp_path):
    numbers = count()
    if request.param == "fakeredis":
        return lambda: Store(
            backends._wire(partial(FakeRedis, server=FakeServer()), RedisEventStore)
        )
    if request.param == "journal":
        return lambda: Store(backends.in_process(tmp_path / f"{next(numbers)}.jsonl"))
    server = request.getfixturevalue("redis_server")
    server.client.flushall()

    def on_an_empty_database():
        url = f"{server.url}/{next(numbers) % 16}"
        with Redis.from_url(url) as redis:
            redis.flushdb()
        return Store(backends.on_server(url))

    return on_an_empty_database


@pytest.fixture
def store(new_store):
    return new_store()


@pytest.fixture
def queue(store):
    return commands_queue(store.redis)
