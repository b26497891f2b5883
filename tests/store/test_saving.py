"""With a journal, a start loads the projections that the last run saved."""

import pytest

from scorelog.services import backend
from scorelog.services.projections import saving
from scorelog.services.store import journal as journals
from scorelog.services.store import lines
from tests.support.store import Store
from tests.support.stories import match, points


@pytest.fixture
def journal(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "WORTH_SAVING", 1)
    path = tmp_path / "journal.jsonl"
    store = opened(path)
    with saving.projections_saved(store.backend, path):
        for id in ("a", "b"):
            store.open(match("GAME"), id=id, commands=points("1111"))
        caught_up(store)
    return path


def opened(path):
    return Store(backend.in_process(path))


def caught_up(store):
    store.work()
    store.keep_projections()
    return store.everything_shown(), store.values("careers")


def test_a_start_reads_no_event_and_shows_what_a_fold_would(journal, monkeypatch):
    folded = caught_up(opened(journal))
    monkeypatch.delattr(lines, "records_in")
    store = opened(journal)
    with saving.projections_saved(store.backend, journal):
        assert (store.events.marks.count_unfolded(), store.report("careers").behind) == (0, 0)
        assert (store.everything_shown(), store.values("careers")) == folded


def test_what_was_stored_after_the_copy_is_folded_on_top_of_it(journal):
    opened(journal).submit("a", {"type": "undo"})
    store = opened(journal)
    with saving.projections_saved(store.backend, journal):
        assert store.events.marks.all_unfolded() == {"a"}
        assert caught_up(store) == caught_up(opened(journal))
        assert not store.shown("a")["finished"]


@pytest.mark.parametrize(
    ("name", "change"),
    [
        (saving.FILE_NAME, lambda data: data[:-1]),
        (saving.FILE_NAME, lambda data: data.replace(b"Ann", b"Amy")),
        ("journal.jsonl", lambda data: data.replace(b"Ann", b"Amy")),
        ("journal.jsonl", lambda data: b"".join(data.splitlines(keepends=True)[:-1])),
    ],
    ids=["cut copy", "altered copy", "altered journal", "earlier journal"],
)
def test_a_copy_that_is_damaged_or_of_another_journal_is_not_used(journal, name, change):
    file = journal.with_name(name)
    file.write_bytes(change(file.read_bytes()))
    store = opened(journal)
    with saving.projections_saved(store.backend, journal):
        assert (store.shown("a"), store.events.marks.all_unfolded()) == (
            None,
            {*store.events.streams()},
        )


def test_a_journal_past_the_size_that_it_serves_well_says_so(journal, monkeypatch):
    assert opened(journal).events.outgrown() == []
    monkeypatch.setitem(journals.SERVES_WELL, "events", 9)
    [warning] = opened(journal).events.outgrown()
    assert warning.startswith("The journal holds 10 events, and serves up to 9 well. Install")
