import time
from contextlib import suppress
from random import Random

import pytest

from scorelog.domain.errors import Malformed, NotFound, Refused
from scorelog.services import queues
from scorelog.services.base import background
from scorelog.services.projections.views import generations
from scorelog.services.projections.views.lists import game_list
from scorelog.services.projections.views.replay import LeaseLost, Replay
from scorelog.workers.sweeper import sweep
from tests.support.processes import eventually
from tests.support.store import misspell_view
from tests.support.stories import GAMES, match, point, points
from tests.support.strategies import command_for, opening_for


def replay(store, progress=lambda done, total: None, helpers=lambda generation: None):
    return Replay(store.events, store.projections, progress).everything(helpers)


def generations_stored(store):
    return {key.split(b":")[2] for key in store.redis.keys("scorelog:view:*:*")}


@pytest.fixture
def played(store):
    random = Random(1)
    store.open(
        match("GAME", players=[store.register("Ann"), "Bea"]), id="m", commands=points("1111")
    )
    for kind in [*GAMES] * 2:
        game = store.open(opening_for(kind, random))
        for _ in range(20):
            with suppress(Malformed, Refused):
                store.submit(game["id"], command_for(kind, random))
    store.work()
    return store


def test_deleted_projections_come_back_identical(played):
    before = played.everything_shown()
    played.delete_projections()
    report = replay(played)
    assert played.everything_shown() == before
    assert report.streams == report.changed == len(before[0])


def test_a_replay_mends_wrong_views_and_lists_and_counts_the_views(played):
    before = played.everything_shown()
    served = played.projections.generations.served()
    misspell_view(played, "m")
    played.redis.zadd(served.key("list", game_list("dice")), {"0_m": 0})
    assert (replay(played).changed, replay(played).changed) == (1, 0)
    assert played.everything_shown() == before
    assert len(generations_stored(played)) == 1


def test_one_game_can_be_replayed_in_place(played):
    before = played.shown("m")
    played.redis.set(played.projections.generations.served().key("view", "m"), "junk")
    single = Replay(played.events, played.projections, print)
    assert (single.one("m").changed, played.shown("m")) == (1, before)
    with pytest.raises(NotFound):
        single.one("nope")


def test_an_empty_store_replays(store):
    assert replay(store).model_dump() == {"streams": 0, "events": 0, "changed": 0, "stuck": 0}


def test_what_is_written_during_a_replay_is_served_after_it(store):
    store.open(match(), id="m")
    served = []

    def play_on(done, total):
        store.open({"kind": "dice"})
        store.submit("m", point(1))
        store.work()
        served.append(store.shown("m")["version"])

    replay(store, play_on)
    assert served
    assert store.shown("m")["version"] == served[-1]
    assert len(store.listed(game_list("dice"))) == len(served)


def test_what_a_dead_helper_took_is_still_folded(played):
    before = played.everything_shown()
    replay(
        played, helpers=lambda generation: played.projections.generations.take_share(generation, 4)
    )
    assert played.everything_shown() == before


def test_an_interrupted_replay_harms_nothing_and_is_cleared_by_the_next(played):
    before = played.everything_shown()

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replay(played, interrupt)
    assert (played.everything_shown(), len(generations_stored(played))) == (before, 2)
    replay(played)
    assert (played.everything_shown(), len(generations_stored(played))) == (before, 1)


def test_a_replay_that_lost_its_lease_does_not_switch(played):
    served = played.projections.generations.served()
    with pytest.raises(LeaseLost):
        replay(played, lambda done, total: played.redis.delete(generations.BUILDING))
    assert played.projections.generations.served() == served


def test_projections_of_an_older_release_are_replayed_unasked(played):
    before = played.everything_shown()
    sweep(played.backend)
    assert played.backend.queues.long.is_empty()
    played.redis.set(generations.SERVED, f"{generations.REVISION - 1}-older")
    sweep(played.backend)
    sweep(played.backend)
    assert played.backend.queues.long.count == 1
    played.work(queues.LONG)
    assert played.everything_shown() == before


def test_projections_of_a_newer_release_are_left_to_it(store):
    store.redis.set(generations.SERVED, f"{generations.REVISION + 1}-newer")
    store.open(match(), id="m")
    store.work()
    assert (store.shown("m"), store.events.marks.unfolded(9)) == (None, ["m"])


def test_a_fold_that_takes_longer_than_the_lease_keeps_it(played, monkeypatch):
    monkeypatch.setattr(generations, "LEASE_MS", 600)
    monkeypatch.setattr(background, "BEAT_SECONDS", 0.02)
    assert replay(played, lambda done, total: time.sleep(0.9)).changed == 0


def test_the_worker_for_projections_folds_a_share_of_a_replay(played):
    generations, streams = played.projections.generations, played.events.streams()
    generation = generations.claim()
    generations.share_out(generation, streams)
    played.backend.queues.projections.enqueue(f"{queues.JOBS}.lend_a_core", generation)
    played.work(queues.PROJECTIONS)
    eventually(lambda: all(played.projections.shown_in(generation, streams)))
    assert played.projections.shown_in(generation, streams) == played.projections.shown(streams)


def test_a_replay_waits_while_redis_rewrites_its_files(played, monkeypatch):
    served, seen = generations_stored(played), []

    def info(section):
        seen.append(len(played.redis.keys("scorelog:view:*:view:*")))
        return {"aof_rewrite_in_progress": len(seen) < 5}

    monkeypatch.setattr(played.redis, "info", info)
    assert replay(played).changed == 0
    assert seen[:5] == [len(played.events.streams())] * 5, "no view is built meanwhile"
    assert generations_stored(played).isdisjoint(served)
