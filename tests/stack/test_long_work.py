"""Nobody waits for somebody else's work. How soon they are served is a benchmark's business."""

import asyncio
import itertools
import threading
from dataclasses import replace

import httpx
import pytest
from starlette.requests import ClientDisconnect

from scorelog.domain.errors import Unavailable
from scorelog.services import backend
from scorelog.services.api.app import create_app
from scorelog.services.api.serving import pool
from scorelog.services.api.serving import service as service_module
from scorelog.services.api.serving.service import Service
from scorelog.services.base.pacing import paced
from scorelog.services.base.plugins import Plugin, Plugins
from tests.support import coin


class Caller:
    def __init__(self):
        self.gone = asyncio.Event()

    async def receive(self):
        await self.gone.wait()
        return {"type": "http.disconnect"}


def test_a_game_takes_one_thread_and_a_full_pool_refuses(monkeypatch):
    monkeypatch.setattr(pool, "PATIENCE_SECONDS", 0.05)
    threads, done = pool.Pool(), threading.Event()

    async def story():
        running = [asyncio.create_task(threads.run(Caller(), "long", done.wait))]
        await asyncio.sleep(0)
        with pytest.raises(Unavailable, match="busy"):
            await threads.run(Caller(), "long", done.wait)
        assert await threads.run(Caller(), "other", lambda: "served") == "served"
        for n in range(1, pool.THREADS):
            running.append(asyncio.create_task(threads.run(Caller(), str(n), done.wait)))
        await asyncio.sleep(0)
        with pytest.raises(Unavailable, match="busy"):
            await threads.run(Caller(), "other", done.wait)
        done.set()
        assert all(await asyncio.gather(*running))

    try:
        asyncio.run(story())
    finally:
        done.set()


def test_work_stops_or_never_starts_once_its_caller_has_left():
    threads, caller, started = pool.Pool(), Caller(), []

    def long():
        started.append(True)
        return sum(paced(itertools.repeat(1, 10**8)))

    async def story():
        asked = asyncio.gather(
            *(threads.run(caller, "m", long) for _ in range(45)), return_exceptions=True
        )
        while not started:
            await asyncio.sleep(0.001)
        caller.gone.set()
        return await asked

    assert ({type(outcome) for outcome in asyncio.run(story())}, started) == (
        {ClientDisconnect},
        [True],
    )


def test_a_long_list_leaves_the_shared_batch_and_keeps_its_place_in_its_game(tmp_path, monkeypatch):
    monkeypatch.setattr(service_module, "SHARED_SECONDS", 0.001)
    decided, held, go_on = itertools.count(), threading.Event(), threading.Event()

    def decide(state, toss, context):
        if next(decided) == 2_500:
            held.set()
            go_on.wait(60)
        return coin.decide(state, toss, context)

    plugins = Plugins({"coin": Plugin(games=[replace(coin.COIN, decide=decide)])})
    app = create_app(Service(backend.in_process(tmp_path / "journal", plugins)))
    tails = {"type": "toss", "heads": False}

    async def story():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(app), base_url="http://localhost"
        ) as http:

            async def version_after(path, body):
                return (await http.post(f"/api/v1/games{path}", json=body)).json()["version"]

            await version_after("", {"kind": "coin", "id": "long"})
            long = asyncio.create_task(version_after("/long/commands", [tails] * 3_000))
            await asyncio.to_thread(held.wait, 60)
            behind = asyncio.create_task(version_after("/long/commands", tails))
            assert await version_after("", {"kind": "dice", "commands": [{"type": "roll"}]}) == 2
            assert ((await http.get("/healthz")).status_code, long.done()) == (200, False)
            go_on.set()
            assert await asyncio.gather(long, behind) == [3_001, 3_002]

    asyncio.run(story())
