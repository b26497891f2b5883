import errno
import os

import pytest

from scorelog.domain.errors import Unavailable, Unreadable
from scorelog.services import backend
from tests.support.store import Store
from tests.support.stories import match, point


@pytest.fixture
def journal(tmp_path):
    path = tmp_path / "journal.jsonl"
    store = reopened(path)
    store.open(match(), id="m")
    store.submit("m", point(1), key="first")
    return path


def reopened(path):
    return Store(backend.in_process(path))


def test_events_command_ids_and_cursors_come_back(journal):
    store = reopened(journal)
    assert store.submit("m", point(1), key="first")["version"] == 2
    store.submit("m", point(2))
    assert reopened(journal).events.feed() == store.events.feed()


def test_a_torn_last_line_is_dropped_and_writing_goes_on(journal):
    journal.write_bytes(journal.read_bytes()[:-20])
    assert reopened(journal).submit("m", point(2))["state"]["points"] == ["0", "15"]
    assert reopened(journal).events.version("m") == 2


@pytest.mark.parametrize(
    ("damage", "because"),
    [
        (lambda lines: [lines[0], b"junk\n", lines[2]], "line 2 is damaged"),
        (lambda lines: [lines[0], lines[2]], "line 2 does not follow"),
        (lambda lines: [lines[0].replace(b"1", b"2"), *lines[1:]], "format 2"),
    ],
)
def test_a_journal_that_cannot_be_read_is_refused_and_left_as_it_is(journal, damage, because):
    damaged = b"".join(damage(journal.read_bytes().splitlines(keepends=True)))
    journal.write_bytes(damaged)
    with pytest.raises(Unreadable, match=because):
        reopened(journal)
    assert journal.read_bytes() == damaged


def test_what_cannot_be_synced_is_neither_acknowledged_nor_seen(journal, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    store = reopened(journal)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(Unavailable, match="No space left"):
            store.submit("m", point(1))
    assert store.events.version("m") == reopened(journal).events.version("m") == 2
    assert store.submit("m", point(2))["version"] == 3
