"""Who is at work on a store is known soon, and costs an idle store next to no writes."""

import time

import pytest

from scorelog.services.base import background, roster
from scorelog.services.base.plugins import Plugin
from tests.support.coin import SIXES
from tests.support.processes import eventually
from tests.support.store import in_streams
from tests.support.stories import match


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(background, "BEAT_SECONDS", 0.02)
    monkeypatch.setattr(roster, "SILENT_SECONDS", 1)


def signed_in(store):
    return dict(store.redis.zrange(roster.KEY, 0, -1, withscores=True))


def kill(store, process):
    """Leave what a process leaves that signed in just before it was killed."""
    entry = process.backend.roster.me.model_copy(update={"id": "killed"}).model_dump_json()
    store.redis.zadd(roster.KEY, {entry: store.redis.time()[0] + roster.AHEAD_SECONDS})


def is_listed(store):
    return "killed" in [process.id for process in store.backend.roster.processes()]


def test_processes_that_are_alike_and_idle_do_not_sign_in_again(store):
    with store.backend.roster.present("worker"), store.backend.roster.present("API"):
        eventually(lambda: min(signed_in(store).values()) > time.time() + 30)
        before = signed_in(store)
        time.sleep(1.1)
        assert (signed_in(store), len(before)) == (before, 2)


@in_streams
def test_a_killed_process_is_missed_as_soon_as_there_is_work(store):
    with store.backend.roster.present("API"):
        kill(store, store)
        assert is_listed(store)
        store.open(match())
        eventually(lambda: not is_listed(store), 10)
        assert len(store.backend.roster.processes()) == 1


def test_a_killed_process_with_other_plug_ins_is_missed_with_no_work(store):
    with store.backend.roster.present("API"):
        kill(store, store.with_plugins(extra=Plugin(projections=[SIXES])))
        eventually(lambda: not is_listed(store), 10)
