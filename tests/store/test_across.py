"""Projections across games, as workers keep them."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from redis import WatchError

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.projection import Projection
from scorelog.domain.testing import project
from scorelog.services import queues
from scorelog.services.base.plugins import Plugin
from scorelog.services.projections.across import parts, subscription, watchdog
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.across.rebuilding import begin_building
from scorelog.services.projections.across.runner import runner_of
from scorelog.services.projections.across.store import Slot, stored_projections
from scorelog.services.projections.across.subscription import Subscription
from scorelog.workers.sweeper import sweep
from tests.support.coin import SIXES
from tests.support.processes import eventually
from tests.support.stories import GAMES, UNDO, VOID, given, match, points, roll
from tests.support.strategies import command_for, opening_for, randoms

SHAKER = {"kind": "dice"}
# Its values change with any part, and with the order of the parts.
SUMMARIES = Projection(
    name="summaries",
    kinds=None,
    contribute=lambda game: dict.fromkeys(
        [game.kind, str(len(game.events) % 3)], game.view.summary
    ),
    initial=[],
    evolve=lambda summaries, summary: [*summaries, summary],
)


def having(store, *projections):
    return store.with_plugins(extra=Plugin(projections=projections))


def opening_with_no_chance(kind, random):
    if kind == "tennis":
        date = random.choice([None, "2024-05-01", "2024-05-02"])
        players = random.sample(["Ann", "Bea", "Cy"], 2)
        return match(random.choice(["GAME", "SET3-S:TB3"]), players=players, date=date)
    return opening_for(kind, random) | ({"dice": "manual"} if kind == "yahtzee" else {})


@pytest.mark.slow
@settings(max_examples=8)
@for_all(random=randoms)
def test_every_projection_equals_a_fresh_fold_after_any_play(new_store, random, monkeypatch):
    monkeypatch.setattr(subscription, "GAMES_A_STEP", random.choice([1, 3, 128]))
    monkeypatch.setattr(parts, "PAGE_PARTS", random.choice([1, 2, 64]))
    worker, stories = having(new_store(), SIXES, SUMMARIES), {}
    projections = worker.backend.plugins.projections
    for _ in range(120):
        if not stories or random.random() < 0.06:
            opening = opening_with_no_chance(random.choice(["tennis", *GAMES]), random)
            stories[worker.open(opening)["id"]] = given(opening)
        id, story = random.choice(list(stories.items()))
        batch = [command_for(story.game.kind, random) for _ in range(random.choice([1, 1, 4]))]
        with suppress(Malformed, Refused):
            if {"type": "roll"} not in batch:
                worker.submit(id, batch)
                story.when(batch)
        if random.random() < 0.03:
            name = random.choice(list(projections))
            begin_building(worker.backend, name, worker.backend.roster.me.projections[name])
        if random.random() < 0.1:
            worker.work()
        if random.random() < 0.1:
            worker.keep_projections()
    worker.keep_projections()
    for name, projection in projections.items():
        assert worker.values(name) == project(projection, *stories.values())
    worker.work()
    assert worker.run({"type": "verify"})["problems"] == []


def test_a_new_projection_counts_the_old_rolls_and_an_undo_takes_its_sixes_away(store):
    store.open(SHAKER, id="d", commands=[roll("66612")])
    store.submit("d", roll("61234"))
    worker = having(store, SIXES)
    assert (worker.report("sixes").behind, worker.report("sixes").rebuilding) == (2, True)
    sweep(worker.backend)
    worker.work(queues.PROJECTIONS)
    assert (worker.values("sixes"), worker.report("sixes").behind) == ({"all": 4}, 0)
    worker.submit("d", UNDO)
    worker.work()
    worker.work(queues.PROJECTIONS)
    assert worker.values("sixes") == {"all": 3}


def test_a_key_goes_with_its_last_part(store):
    store.open(match("GAME"), id="m", commands=points("1111"))
    store.keep_projections()
    assert store.report("careers").keys == 2
    store.submit("m", UNDO)
    store.keep_projections()
    assert (store.values("careers"), store.report("careers").keys) == ({}, 0)


def test_a_last_part_costs_one_evolve_and_an_unchanged_one_none(store):
    calls = []
    worker = having(store, replace(SIXES, evolve=lambda total, part: calls.append(part) or total))
    for id in "abc":
        store.open(SHAKER, id=id, commands=[roll("61234")])
        worker.keep_projections()
    store.submit("a", roll("12345"))
    worker.keep_projections()
    assert calls == [1, 1, 1]


@pytest.mark.parametrize("revision", [2, 0])
def test_another_revision_is_built_beside_the_served_one_and_rebuilds_no_other(store, revision):
    store.open(SHAKER, commands=[roll("66612")])
    having(store, SIXES).keep_projections()
    careers = Slot(store.redis, "careers", "served").head()
    may_go_on = threading.Event()
    doubled = replace(SIXES, revision=revision, view=lambda total: may_go_on.wait() and 2 * total)
    worker = having(store, doubled)
    runner_of(worker.backend).tend()
    assert (worker.values("sixes"), worker.report("sixes").revision) == ({"all": 3}, 1)
    may_go_on.set()
    worker.keep_projections()
    assert (worker.values("sixes"), worker.report("sixes").revision) == ({"all": 6}, revision)
    assert Slot(store.redis, "careers", "served").head() == careers


def test_a_worker_leaves_a_projection_to_one_with_a_newer_revision(store):
    store.open(SHAKER, id="d", commands=[roll("66612")])
    old, new = having(store, SIXES), having(store, replace(SIXES, revision=2, initial=100))
    with new.backend.roster.present("worker"):
        new.keep_projections()
        store.submit("d", roll("61234"))
        old.keep_projections()
        assert (old.values("sixes"), old.report("sixes").behind) == ({"all": 103}, 1)
        store.run({"type": "replay"})
        new.keep_projections()
    assert old.values("sixes") == {"all": 104}


def test_a_replay_frees_a_projection_that_nobody_has(store):
    having(store, SIXES).keep_projections()
    store.run({"type": "replay"})
    assert stored_projections(store.redis) == {
        "careers",
        "head-to-head",
        "ratings",
        "standings",
        "winnings",
    }


def test_a_worker_that_was_overtaken_changes_nothing(store):
    fast = having(store, SIXES)
    fast.keep_projections()
    store.open(SHAKER, id="d", commands=[roll("66612")])

    def overtaken(game):
        store.submit("d", UNDO)
        fast.keep_projections()
        return SIXES.contribute(game)

    slow = replace(SIXES, contribute=overtaken)
    with pytest.raises(WatchError):
        Subscription(fast.backend, PlayedGames(fast.backend), slow, "served").step()
    assert fast.values("sixes") == {"all": 0}


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("piece", "fault", "because"),
    [
        ("contribute", lambda: 1 / 0, "it raised ZeroDivisionError: division by zero"),
        ("contribute", lambda: {"all": {1}}, "contribute gave what cannot be stored"),
        ("contribute", spin, "did not finish within 0.5 seconds"),
        ("contribute", lambda: threading.Event().wait(30), "did not finish"),
        ("evolve", sys.exit, "it raised SystemExit"),
        ("evolve", lambda: float("inf"), "evolve gave what cannot be stored"),
        ("evolve", spin, "did not finish"),
    ],
)
def test_a_faulty_projection_stalls_alone_names_the_game_and_recovers(
    store, monkeypatch, piece, fault, because
):
    monkeypatch.setattr(watchdog, "PATIENCE_SECONDS", 0.5)
    pieces = {
        "contribute": lambda game: (
            fault() if game.view.dice == (6,) * 5 else SIXES.contribute(game)
        ),
        "evolve": lambda total, part: fault() if part == 5 else total + part,
    }
    worker = having(store, SIXES, replace(SIXES, name="faulty", **{piece: pieces[piece]}))
    store.open(SHAKER, id="good", commands=[roll("61234")])
    worker.keep_projections()
    store.open(SHAKER, id="bad", commands=[roll("66666")])
    worker.keep_projections()

    stuck = worker.report("faulty")
    assert stuck.stuck.startswith('The projection "faulty" is stuck on the game "bad": ')
    assert because in stuck.stuck
    assert (stuck.behind, worker.values("faulty"), worker.values("sixes")) == (
        1,
        {"all": 1},
        {"all": 6},
    )
    worker.work()
    assert worker.run({"type": "verify"})["problems"] == [stuck.stuck]

    store.submit("bad", UNDO)
    worker.keep_projections()
    assert (worker.report("faulty").stuck, worker.report("faulty").behind) == (None, 0)


def test_a_damaged_game_stalls_no_projection(store):
    for id in ("bad", "good"):
        store.open(SHAKER, id=id, commands=[roll("61234"), roll("66666")])
    store.rewrite("bad", lambda entries: entries[3].update(e=b"junk"))
    worker = having(store, SIXES)
    worker.keep_projections()
    assert worker.values("sixes") == {"all": 7}


@pytest.mark.parametrize(
    ("damage", "place"),
    [
        (lambda redis, at: redis.hset(at + "shown", "all", 9), 'key "all"'),
        (lambda redis, at: redis.hset(at + "values", "all", 9), 'key "all"'),
        (lambda redis, at: redis.zpopmin(at + "parts"), 'key "all"'),
        (lambda redis, at: redis.delete(at + "keys"), 'game "a"'),
        (lambda redis, at: redis.hdel(at + "games", "b"), 'game "b"'),
    ],
    ids=["shown", "values", "parts", "keys", "games"],
)
def test_verify_finds_a_wrong_projection_and_a_rebuild_mends_it(store, damage, place):
    worker = having(store, SIXES)
    for id in "ab":
        store.open(SHAKER, id=id, commands=[roll("66612")])
    worker.work()
    worker.keep_projections()
    assert worker.run({"type": "verify"})["projections"] == 6
    damage(store.redis, "scorelog:projection:sixes:served:")
    [problem] = worker.run({"type": "verify"})["problems"]
    assert f'"sixes" differs from its events, at the {place}' in problem

    with ThreadPoolExecutor() as threads:
        rebuilt = threads.submit(worker.run, {"type": "replay", "projection": "sixes"})
        eventually(lambda: worker.keep_projections() or rebuilt.done())
    assert rebuilt.result() == {"projection": "sixes", "keys": 1}
    assert (worker.values("sixes"), worker.run({"type": "verify"})["ok"]) == ({"all": 6}, True)


def test_verify_notices_code_that_changed_with_no_new_revision_but_not_a_lag(store):
    worker = having(store, SIXES)
    store.open(SHAKER, id="d", commands=[roll("66612")])
    worker.work()
    worker.keep_projections()
    changed = having(store, replace(SIXES, contribute=lambda game: {"all": 0}))
    assert 'game "d"' in changed.run({"type": "verify"})["problems"][0]
    store.submit("d", roll("66666"))
    assert worker.run({"type": "verify"})["ok"]


def test_a_late_part_is_folded_from_a_waypoint_and_gives_what_a_whole_fold_does(store, monkeypatch):
    monkeypatch.setattr(subscription, "PARTS_A_WAYPOINT", 3)
    monkeypatch.setattr(parts, "PAGE_PARTS", 2)
    evolved, random = [], Random(3)
    digest = Projection(
        name="digest",
        kinds=["tennis"],
        contribute=lambda game: {'a "key"': int(game.id)},
        initial=0,
        evolve=lambda value, part: evolved.append(part) or (value * 31 + part) % 1_000_003,
    )
    store = store.with_plugins(digest=Plugin(projections=[digest]))

    def play(id, day):
        store.open(match(date=f"2026-05-{day:02}"), id=str(id))
        store.keep_projections()

    for id in range(20):
        play(id, 20 - id)
    evolved.clear()
    play(20, 19)
    assert (evolved[-3:], len(evolved) <= 6) == ([1, 20, 0], True)
    for id in random.sample(range(21), 21):
        store.submit(str(id), VOID)
        play(id + 100, random.randint(1, 28)) if id % 3 == 0 else store.keep_projections()
    store.work()
    assert store.run({"type": "verify"})["problems"] == []
