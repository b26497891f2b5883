"""A game's state can change with no new event, and every projection must follow it."""

import io

import pytest

from scorelog.domain.errors import Unavailable
from scorelog.services.backup.export import export
from scorelog.services.backup.restore import restore
from scorelog.services.base import disk
from scorelog.services.base.plugins import Plugin
from scorelog.services.projections.across.rebuilding import retry_stuck_games
from scorelog.services.projections.across.reports import warnings_of
from scorelog.services.projections.across.store import Slot
from tests.support import duel
from tests.support.coin import SIXES
from tests.support.duel import HIT, LUCKY
from tests.support.queued import SHAKER
from tests.support.stories import match, roll


def process(store, **code):
    return store.with_plugins(duel=duel.plugin(**code))


def totals(store):
    """The hits, Ann's wins, and how many games each of the two projections says that it lacks."""
    wins = sum(row["wins"] for row in store.values("head-to-head").get("Ann", []))
    lacking = [store.report(name).stuck_games for name in ("hits", "head-to-head")]
    return store.values("hits").get("all"), wins, lacking


@pytest.fixture
def first(store):
    first = process(store)
    first.open({"kind": "duel"}, id="plain", commands=[HIT] * 3)
    first.open({"kind": "duel"}, id="lucky", commands=[HIT, LUCKY, HIT])
    first.settle()
    assert totals(first) == (6, 2, [0, 0])
    return first


@pytest.fixture
def broken(store, first):
    broken = process(store, revision=2, broken=True)
    broken.settle()
    assert totals(broken) == (4, 1, [1, 1])
    return broken


@pytest.mark.parametrize(
    "mend",
    [
        lambda mended: retry_stuck_games(mended.backend) or mended.work(),
        lambda mended: mended.run({"type": "replay"}),
        lambda mended: mended.run({"type": "replay", "game": "lucky"}),
    ],
    ids=["start", "replay", "replay of the game"],
)
def test_projections_follow_a_game_that_comes_unstuck(store, broken, mend):
    mended = process(store, revision=2)
    mended.keep_projections()
    mend(mended)
    assert "stuck" not in mended.shown("lucky")
    assert (mended.report("hits").behind, mended.report("hits").rebuilding) == (2, True)
    mended.keep_projections()
    assert (totals(mended), mended.run({"type": "verify"})["problems"]) == ((6, 2, [0, 0]), [])


def test_only_a_projection_that_reads_a_stuck_game_says_that_it_leaves_it_out(store, broken):
    [warning] = warnings_of(Slot(store.redis, "hits", "served"))
    assert ("leaves out stuck games" in warning, '"lucky"' in warning) == (True, True)
    assert warnings_of(Slot(store.redis, "ratings", "served")) == []


def test_a_projection_says_that_it_leaves_out_games_whose_plugin_is_gone(store, first):
    store.settle()
    assert [store.report(name).stuck_games for name in ("head-to-head", "ratings")] == [2, 0]


def test_a_start_that_mends_nothing_rebuilds_nothing(store, broken):
    retry_stuck_games(broken.backend)
    broken.work()
    assert broken.run({"type": "replay"})["changed"] == 0
    assert not broken.report("hits").rebuilding


def test_projections_follow_when_their_own_worker_is_the_last_to_be_mended(store, broken):
    mended = process(store, revision=2)
    retry_stuck_games(mended.backend)
    mended.work()
    store.redis.delete(store.projections.generations.served().key("checkpoint", "lucky"))
    broken.keep_projections()
    assert totals(broken) == (4, 1, [1, 1])
    retry_stuck_games(mended.backend)
    mended.settle()
    assert totals(mended) == (6, 2, [0, 0])


@pytest.mark.parametrize("game", [None, "plain"])
def test_projections_follow_a_replay_under_code_that_kept_its_revision(store, first, game):
    doubled = process(store, worth=2)
    doubled.run({"type": "replay", "game": game})
    doubled.keep_projections()
    assert doubled.values("hits") == {"all": 12}


def test_a_running_worker_forgets_the_states_that_it_knew(store, first):
    first.open({"kind": "duel"}, id="open", commands=[HIT])
    first.settle()
    process(store, worth=2).run({"type": "replay"})
    first.keep_projections()
    assert first.values("hits") == {"all": 6 + 2}, "only the open game has a checkpoint"


def test_a_player_whose_event_is_put_back_is_known_again(store):
    ann = store.register("Ann")
    store.open(match(), commands=[{"type": "retire", "side": 2}])
    backup = b"".join(export(store.events))
    store.rewrite(f"player:{ann}", lambda entries: entries[1].update(e=b"junk"))
    running = store.with_plugins()
    running.settle()
    assert running.backend.players.directory().called("Ann") == []
    restore(store.events, io.BytesIO(backup))
    assert running.backend.players.directory().called("Ann") == [ann]
    running.settle()
    assert (ann in running.values("careers"), running.listed("stuck")) == (True, [])


@pytest.mark.parametrize("new_store", ["journal"], indirect=True)
def test_a_restore_that_the_disk_cuts_short_leaves_no_game_without_a_view(new_store, monkeypatch):
    source, target = new_store(), new_store()
    for id in "ab":
        source.open(SHAKER, id=id)
    source.submit("b", roll("12345"))
    backup, sync, syncs = b"".join(export(source.events)), disk.sync, []

    def fills_at_the_second(descriptor):
        syncs.append(descriptor)
        if len(syncs) == 2:
            raise OSError(28, "No space left on device")
        sync(descriptor)

    monkeypatch.setattr(disk, "sync", fills_at_the_second)
    with pytest.raises(Unavailable, match="is full"):
        restore(target.events, io.BytesIO(backup))
    assert restore(target.events, io.BytesIO(backup)).restored == 1
    target.work()
    assert [target.shown(id)["version"] for id in "ab"] == [1, 2]


def test_verify_says_what_it_did_not_compare(store):
    worker = store.with_plugins(sixes=Plugin(projections=[SIXES]))
    store.open(SHAKER, commands=[roll("66612")])
    worker.settle()
    assert worker.run({"type": "verify"})["notes"] == []
    store.submit("d", roll("66666"))
    verdict = worker.run({"type": "verify"})
    assert (verdict["ok"], verdict["notes"]) == (
        True,
        [
            'The projection "sixes" is behind, so it was not compared with "d".',
            'The views of "d" are behind, and were compared only so far.',
        ],
    )


def test_a_missing_plugin_is_the_last_thing_that_verify_says(store, first):
    store.submit(store.open(SHAKER)["id"], roll("66612"))
    *others, last = store.run({"type": "verify"})["notes"]
    assert (bool(others), "not their rules: the plug-in is missing" in last) == (True, True)
