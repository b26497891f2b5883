"""An import stores each game's view together with its events."""

from scorelog.services.importers import importing
from scorelog.services.queues.uploads import Upload
from tests.support.files import SAMPLES, saved
from tests.support.stories import UNDO


def imported(store, rows, monkeypatch):
    """No worker folds here, so the job is not to wait for one."""
    monkeypatch.setattr(importing, "FOLD_PATIENCE_SECONDS", 0)
    upload = Upload(store.redis)
    upload.add(saved(rows))
    return store.run({"type": "import", "upload": upload.id})["records"]


def test_imported_games_show_with_no_fold_and_as_a_replay_would_show_them(store, monkeypatch):
    records = imported(store, SAMPLES["pbp"], monkeypatch)
    assert [store.shown(it["id"])["state"]["score"] for it in records] == ["6-0 6-0", "7-6(0) 6-0"]
    assert (store.events.marks.count_unfolded(), store.backend.queues.folds.count) == (0, 0)
    shown = store.everything_shown()
    assert store.run({"type": "replay"})["changed"] == 0
    assert store.everything_shown() == shown


def test_importing_again_leaves_the_view_of_a_game_that_has_moved_on(store, monkeypatch):
    id = imported(store, SAMPLES["pbp"], monkeypatch)[0]["id"]
    undone = store.submit(id, UNDO)
    store.work()
    assert imported(store, SAMPLES["pbp"], monkeypatch)[0]["status"] == "duplicate"
    assert store.shown(id) == undone


def test_importing_again_makes_no_view_of_events_that_were_not_stored(store, monkeypatch):
    id = imported(store, SAMPLES["pbp"], monkeypatch)[0]["id"]
    store.redis.delete(*store.redis.keys(f"scorelog:view:*{id}"))
    imported(store, SAMPLES["pbp"], monkeypatch)
    assert store.shown(id) is None


def test_a_game_that_is_long_enough_for_snapshots_is_left_to_a_fold(store, monkeypatch):
    [record] = imported(store, [list("12345")] * 600, monkeypatch)
    assert (store.shown(record["id"]), store.backend.queues.folds.count) == (None, 1)
    store.work()
    assert [at.version for at in store.projections.snapshots(record["id"], 600)] == [512]
