"""Undo and time travel in a long game start nearby, and give what a whole fold gives."""

from contextlib import suppress
from random import Random

import pytest

from scorelog.domain.errors import Refused
from scorelog.services.store import folding
from scorelog.services.store.documents import document
from scorelog.services.store.folding import Fold, fold_to
from tests.support.store import in_streams
from tests.support.stories import UNDO, match, points


@pytest.fixture
def folded(monkeypatch):
    """The version of each event that is folded from now on."""
    versions, take = [], Fold.take
    monkeypatch.setattr(Fold, "take", lambda fold, r: versions.append(r.version) or take(fold, r))
    return versions


@pytest.mark.parametrize("last", [1_024, 1_025, 1_100])
def test_an_undo_rereads_only_the_end_for_the_writer_and_the_worker(store, folded, last):
    store.open(match("GAME"), id="m", commands=points(("12" * 600)[: last - 1]))
    store.work()
    folded.clear()
    reply = store.submit("m", UNDO, writer=store.backend.writer())
    store.work()
    assert (store.shown("m"), min(folded) > last - 2 * folding.SNAPSHOT_EVERY) == (reply, True)
    folded.clear()
    fold_to(store.events, "m", 700, store.projections.snapshots)
    assert folded == list(range(641, 701))


def test_any_undo_and_any_version_agree_with_a_whole_fold(store, monkeypatch):
    for module in ("store.folding", "projections.views.store"):
        monkeypatch.setattr(f"scorelog.services.{module}.FIRST_SNAPSHOT", 4)
        monkeypatch.setattr(f"scorelog.services.{module}.SNAPSHOT_EVERY", 4)
    random = Random(1)
    store.open(match("SET1-S:TB50"), id="m")
    for _ in range(60):
        wanted = random.choice([points("12"), points("211"), [UNDO]]) * random.randint(1, 4)
        with suppress(Refused):
            reply = store.submit("m", wanted if random.random() < 0.85 else [UNDO] * 19)
        if random.random() < 0.6:
            store.work()
            assert store.shown("m") == reply
    assert len(list(store.projections.snapshots("m", reply["version"]))) > 4
    for version in range(1, reply["version"] + 1, 3):
        near, whole = (
            document(fold_to(store.events, "m", version, *snapshots).checkpoint())
            for snapshots in ([store.projections.snapshots], [])
        )
        assert near == whole


@in_streams
def test_a_snapshot_of_events_that_were_lost_is_not_used(store):
    store.open(match("SET1-S:50"), id="m", commands=points("12" * 250))
    store.submit("m", points("1" * 20))
    store.work()
    store.rewrite("m", lambda entries: [entries.pop(version) for version in range(502, 522)])
    store.submit("m", points("2" * 20), writer=store.backend.writer())
    reply = store.submit("m", UNDO, writer=store.backend.writer())
    assert reply["state"]["games"] == [0, 5]
