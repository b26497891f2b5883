"""Plug-ins that come, go, change, and differ between processes."""

import io
from dataclasses import replace

import pytest
from fastapi import APIRouter
from typer import Typer

from scorelog.cli.main import application
from scorelog.domain.errors import Malformed, Unreadable
from scorelog.services import queues
from scorelog.services.api.app import routers_of
from scorelog.services.api.operations.status import status_of
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import restore
from scorelog.services.base.plugins import Plugin, Plugins
from scorelog.services.jobs.catalogue import Verify, jobs_of
from scorelog.services.jobs.computers import Computer, computers_of
from scorelog.services.jobs.long import LongJob
from scorelog.services.projections.views import generations
from scorelog.services.verification.files import verify_file
from scorelog.workers.jobs import fold
from scorelog.workers.sweeper import sweep
from scorelog.workers.worker import ThreadWorker, work
from tests.support import coin
from tests.support.stories import GAMES, match, point

TOSS = {"type": "toss"}
SHOUTING = Plugin(
    games=[
        replace(
            coin.COIN,
            revision=2,
            view=lambda state: coin.CoinView(summary=f"{state[0]} HEADS", heads=state[0]),
        )
    ]
)


@pytest.fixture
def with_coin(store):
    process = store.with_plugins(coin=coin.PLUGIN)
    process.open({"kind": "coin"}, id="flip", commands=[TOSS])
    process.open(match(), id="m")
    process.work()
    return process


def settle(process):
    sweep(process.backend)
    process.work(queues.LONG)
    process.work()


def fold_once(process):
    """One job only, since a worker passes on a wake-up for what it must leave to another."""
    folds = process.backend.queues.folds
    folds.empty()
    folds.enqueue(fold, result_ttl=0)

    class Once(ThreadWorker):
        def work(self, **options):
            super().work(**options, max_jobs=1)

    work(process.backend, queues.FOLDS, Once, burst=True)


def test_a_game_whose_plugin_is_gone_says_so_and_comes_back_with_it(store, with_coin):
    before = with_coin.everything_shown()
    settle(store)
    gone = store.shown("flip")
    assert 'no plug-in brings its kind of game, "coin"' in gone["stuck"]
    assert (gone["state"]["summary"], store.listed("games:::")) == ("A game of coin", ["m", "flip"])
    with pytest.raises(Unreadable) as refusal:
        store.submit("flip", TOSS)
    assert (refusal.value.code, refusal.value.params["kind"]) == ("plugin_missing", "coin")
    assert store.run({"type": "verify"})["ok"]

    settle(with_coin)
    assert with_coin.everything_shown() == before
    sweep(with_coin.backend)
    assert with_coin.backend.queues.long.is_empty()


def test_other_games_are_still_folded_when_a_game_is_taken_out(store, with_coin):
    store.submit("m", point(1))
    store.work()
    assert store.shown("m")["version"] == 2


def test_a_plugin_with_no_stored_game_comes_and_goes_with_no_replay(store):
    store.open(match())
    store.work()
    sweep(store.with_plugins(coin=coin.PLUGIN).backend)
    assert store.backend.queues.long.is_empty()


def test_such_a_game_is_exported_checked_by_its_hashes_and_restored(new_store):
    first, second = new_store(), new_store()
    first.with_plugins(coin=coin.PLUGIN).open({"kind": "coin"}, id="flip", commands=[TOSS])
    backup = b"".join(export(first.events))
    verdict = verify_file(io.BytesIO(backup))
    assert (verdict.ok, '"coin" had only their hashes checked' in verdict.notes[0]) == (True, True)
    assert not verify_file(io.BytesIO(backup.replace(b'heads\\":true', b'heads\\":false'))).ok
    proof = verify_file(io.BytesIO(b"".join(receipt(first.events, "flip")))).proves
    assert proof.startswith("A game of coin (game flip, version 2")
    restore(second.events, io.BytesIO(backup))
    assert second.with_plugins(coin=coin.PLUGIN).submit("flip", TOSS)["state"]["heads"] == 2


def test_views_follow_a_games_revision_up_and_down(store, with_coin):
    settle(store.with_plugins(coin=SHOUTING))
    assert store.shown("flip")["state"]["summary"] == "1 HEADS"
    settle(with_coin)
    assert store.shown("flip")["state"]["summary"] == "1 heads"


@pytest.mark.parametrize("plugins", [{}, {"coin": coin.PLUGIN}], ids=["none", "older"])
def test_a_worker_leaves_a_game_to_one_with_a_newer_plugin(store, plugins):
    newer, older = store.with_plugins(coin=SHOUTING), store.with_plugins(**plugins)
    newer.open({"kind": "coin"}, id="flip")
    newer.work()
    with newer.backend.roster.present("worker"), older.backend.roster.present("worker"):
        newer.submit("flip", TOSS)
        newer.open(match(), id="m")
        fold_once(older)
        assert (store.events.marks.unfolded(9), store.backend.queues.folds.count) == (["flip"], 1)
        assert older.run({"type": "replay"})["stuck"] == 0
        assert store.shown("flip")["state"]["summary"] == "0 HEADS"
        sweep(older.backend)
        assert store.backend.queues.long.is_empty()
        fold_once(newer)
        assert store.shown("flip")["state"]["summary"] == "1 HEADS"
        assert [process.run({"type": "verify"})["problems"] for process in (older, newer)] == [
            [],
            [],
        ]
        warnings = status_of(store.backend).warnings
        assert any("lacks" in line and "the game coin (revision 2)" in line for line in warnings)
    assert status_of(store.backend).warnings == []


def test_status_warns_of_what_would_otherwise_be_silent(store):
    process = store.with_plugins(typo=Plugin(projections=[replace(coin.SIXES, kinds=["dise"])]))
    store.redis.set(generations.SERVED, f"{generations.REVISION + 1}-newer")
    newer, typo = status_of(process.backend).warnings
    assert ("newer release" in newer, '"sixes" reads "dise"' in typo) == (True, True)


def crash(state, backend):
    raise RuntimeError


@pytest.mark.parametrize("computers", [[], [Computer(kind="coin", move=crash)]])
def test_a_game_with_no_working_computer_holds_up_no_other(store, computers):
    stub = Computer(
        kind="yahtzee", move=lambda table, _: GAMES["yahtzee"].command_types["give_up"]()
    )
    process = store.with_plugins(coin=Plugin(games=[coin.COIN], computers=computers))
    computers_of(process.backend.plugins)["yahtzee"] = stub
    process.open({"kind": "yahtzee", "players": ["Coach"], "computers": [1]}, id="y")
    for _ in range(101):
        process.open({"kind": "coin", "by_computer": True})
    for queue in (queues.FOLDS, queues.COMMANDS, queues.FOLDS):
        process.work(queue)
    assert process.shown("y")["finished"]
    warnings = status_of(process.backend).warnings
    assert sum(
        "cannot move in" in line and "RuntimeError" in line for line in warnings
    ) == 100 * len(computers)


def test_a_plugins_computer_plays_its_own_game(with_coin):
    with_coin.open({"kind": "coin", "by_computer": True}, id="auto")
    for queue in (queues.FOLDS, queues.COMMANDS, queues.FOLDS):
        with_coin.work(queue)
    assert with_coin.shown("auto")["state"]["heads"] == 3


def route(path):
    router = APIRouter()
    router.get(path)(lambda: None)
    return router


@pytest.mark.parametrize(
    ("parts", "because"),
    [
        (
            {"games": [GAMES["dice"]]},
            'kind of game "dice", but the plug-in "scorelog.plugins.dice"',
        ),
        ({"projections": [replace(coin.SIXES, name="careers")]}, 'projection "careers", but'),
        ({"projections": [replace(coin.SIXES, name="a/b")]}, 'cannot call a projection "a/b"'),
        ({"jobs": [LongJob(request=Verify, run=print)]}, 'job "verify", but scorelog itself'),
        ({"computers": [Computer(kind="yahtzee", move=crash)]}, 'computer player "yahtzee"'),
        ({"routes": [route("/games/{game}/events")]}, 'route "GET /games/{}/events"'),
        ({"routes": [route("/status")]}, 'route "GET /status"'),
        ({"commands": [Typer(name="undo")]}, 'command "undo"'),
        ({"import_flags": [lambda session, rules=None: {}]}, 'import flag "rules"'),
        ({"games": [coin.SIXES]}, "lists a Projection in games, not a Game"),
        ({"jobs": ["nowhere:JOB"]}, "cannot be imported: ModuleNotFoundError"),
    ],
)
def test_a_part_that_cannot_be_used_is_refused_in_one_line(parts, because):
    plugins = Plugins({"mine": Plugin(**parts)})

    def start():
        uses = (jobs_of, computers_of, routers_of, application)
        return plugins.kinds, plugins.projections, [use(plugins) for use in uses]

    with pytest.raises(Malformed, match=f'^The plug-in "mine" .*{because}.*$'):
        start()
