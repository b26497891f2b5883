import errno
import fcntl
import io
import os

import pytest

from scorelog.domain.errors import Unavailable, Unreadable
from scorelog.services import backend
from scorelog.services.backup.export import export
from scorelog.services.backup.restore import restore
from scorelog.services.store.records import FORMAT_VERSION
from tests.support.store import Store
from tests.support.stories import match, point


def with_format(data, version):
    header, _, appends = data.partition(b"\n")
    return b"%s:%d}\n%s" % (header.rpartition(b":")[0], version, appends)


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


@pytest.mark.parametrize(
    ("tear", "version", "cut"),
    [
        (lambda data: data[:-1], 2, lambda last: b""),
        (lambda data: data + bytes(5_000), 2, lambda last: bytes(5_000)),
        (lambda data: data[:-1] + bytes(9), 2, lambda last: bytes(9)),
        (lambda data: data + bytes(9) + b'"}]}\n', 2, lambda last: bytes(9) + b'"}]}\n'),
        (lambda data: data[:-20], 1, lambda last: last[:-20]),
        (lambda data: data[:-20] + bytes(99), 1, lambda last: last[:-20] + bytes(99)),
    ],
    ids=["line feed", "NULs", "both", "hole", "half", "half and NULs"],
)
def test_a_torn_tail_loses_nothing_whole_and_is_kept_aside(journal, tear, version, cut):
    last = journal.read_bytes().splitlines(keepends=True)[-1]
    journal.write_bytes(tear(journal.read_bytes()))
    assert reopened(journal).submit("m", point(2))["version"] == version + 1
    assert reopened(journal).events.version("m") == version + 1
    assert b"".join(f.read_bytes() for f in journal.parent.glob("journal.jsonl.cut-*")) == cut(last)


@pytest.mark.parametrize("earlier", range(1, FORMAT_VERSION))
def test_a_journal_of_an_earlier_format_is_marked_as_newer_and_made_private(journal, earlier):
    current = journal.read_bytes()
    journal.write_bytes(with_format(current, earlier))
    journal.chmod(0o644)
    reopened(journal)
    assert (journal.read_bytes(), journal.stat().st_mode & 0o777) == (current, 0o600)


@pytest.mark.parametrize("damage", [(b"Ann", b"Anx"), (b'"hash":"', b'"hash":"0000')])
def test_a_damaged_event_stops_one_game_and_is_put_back_for_good(journal, damage):
    sound, backup = journal.read_bytes(), b"".join(export(reopened(journal).events))
    start = sound.index(damage[0])
    journal.write_bytes(sound[:start] + damage[1] + sound[start + len(damage[1]) :])
    store = reopened(journal)
    assert restore(store.events, io.BytesIO(backup)).mended == {"m": [1]}
    assert journal.read_bytes() == sound
    store.submit("m", point(1))
    assert reopened(journal).events.version("m") == 3


def test_on_macos_a_sync_reaches_the_drive(journal, monkeypatch):
    asked, store = [], reopened(journal)
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, command: asked.append(command))
    store.submit("m", point(1))
    assert asked == [51]


@pytest.mark.parametrize(
    ("damage", "because"),
    [
        (lambda lines: [lines[0], b"junk\n", lines[2]], "line 2 is damaged"),
        (lambda lines: [lines[0], lines[2]], "line 2 does not follow"),
        (lambda lines: [with_format(lines[0], 9), *lines[1:]], "format 9"),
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
        with pytest.raises(Unavailable, match="is full"):
            store.events.require_writable()
    store.events.require_writable()
    assert store.events.version("m") == reopened(journal).events.version("m") == 2
    assert store.submit("m", point(2))["version"] == 3
