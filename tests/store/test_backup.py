import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from hashlib import sha256

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.errors import Malformed, Refused
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import restore
from scorelog.services.projections.views import store as view_store
from scorelog.services.projections.views.lists import game_list
from scorelog.services.store import lines
from scorelog.services.store.records import chain, undone_to
from scorelog.services.verification.checking import StreamCheck, Verdict
from scorelog.services.verification.files import verify_file
from scorelog.services.verification.streams import verify_store
from tests.support.queued import before_the_next
from tests.support.store import in_streams, misspell_view
from tests.support.stories import UNDO, match, point, points, result

ROLL = {"type": "roll"}


@pytest.fixture
def played(store):
    store.open(match(players=[store.register("Zoë"), "Bea"]), key="opening", id="m")
    store.open({"kind": "yahtzee", "players": ["Ann"]}, id="y", commands=[ROLL])
    store.submit("m", points("112"), key="three")
    store.submit("y", ROLL)
    store.submit("m", UNDO)
    store.work()
    return store


def exported(store):
    return b"".join(export(store.events))


def verified(data):
    return verify_file(io.BytesIO(data))


def problems_in(store):
    return verify_store(store.events, store.projections, lambda done, total: None).problems


@pytest.mark.parametrize("saved", [bytes, gzip.compress, lambda data: data.replace(b"\n", b"\r\n")])
def test_a_restored_store_is_the_same_store(played, new_store, saved):
    data, other = exported(played), new_store()
    reports = [restore(other.events, io.BytesIO(saved(data))).model_dump() for _ in range(2)]
    assert reports == [{"restored": 9, "already_there": 0}, {"restored": 0, "already_there": 9}]
    other.work()
    assert (other.everything_shown(), exported(other)) == (played.everything_shown(), data)
    assert other.submit("m", points("112"), key="three")["version"] == 4
    assert other.submit("y", ROLL) == played.submit("y", ROLL)


def test_an_export_is_a_cut_at_the_moment_it_was_asked_for(played):
    before, running = exported(played), export(played.events)
    played.submit("m", point(1))
    assert b"".join(running) == before


def test_a_restore_adds_to_a_store_that_is_behind_and_leaves_one_that_is_ahead(played, new_store):
    other, early = new_store(), exported(played)
    restore(other.events, io.BytesIO(early))
    played.submit("m", point(1))
    other.open({"kind": "dice"}, id="own")
    assert restore(other.events, io.BytesIO(exported(played))).restored == 1
    assert restore(other.events, io.BytesIO(early)).restored == 0
    assert verified(exported(other)).events == 11


def test_a_restore_refuses_a_different_history_before_it_writes(played, new_store):
    other = new_store()
    other.open({"kind": "dice"}, id="y")
    before = exported(other)
    with pytest.raises(Refused, match='different history of "y"'):
        restore(other.events, io.BytesIO(exported(played)))
    assert exported(other) == before


def test_a_cut_file_and_a_receipt_restore_nothing(played, new_store):
    other = new_store()
    for data, because in (
        (exported(played)[:-90], "cut off"),
        (b"".join(receipt(played.events, "m")), "receipt"),
    ):
        with pytest.raises(Malformed, match=because):
            restore(other.events, io.BytesIO(data))
    assert other.events.streams() == []


def test_any_flipped_byte_and_any_cut_is_found(played):
    data = exported(played)
    assert verified(data).ok
    for at in range(0, len(data), 3):
        assert not verified(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]).ok, at
        assert verified(data[:at]).ok == (data[at:] == b"\n"), at


@for_all(st.data())
def test_a_mangled_export_gets_a_clear_verdict(played, data):
    whole = exported(played)
    start = data.draw(st.integers(0, 9_999)) % len(whole)
    junk = data.draw(
        st.binary(max_size=5) | st.sampled_from([b"[" * 999, b"null", b"1e999", b"\\ud800"])
    )
    mangled = whole[:start] + junk + whole[start + data.draw(st.integers(0, 99)) :]
    assert verified(mangled).ok == (mangled.replace(b"\r\n", b"\n").rstrip() == whole.rstrip())


def test_the_first_bad_event_is_named_even_if_it_is_the_last(played):
    verdict = verified(exported(played).replace(rb"\"to\":3", rb"\"to\":2"))
    assert verdict.problems[0].startswith('Line 7: Event 5 of "m" has been altered')


def test_a_receipt_proves_the_score_and_holds_no_secret(played):
    assert verified(b"".join(receipt(played.events, "m"))).proves.startswith("Zoë v Bea: 0-0, 30-0")
    unfinished, seed = b"".join(receipt(played.events, "y")), next(played.events.read("y")).sealed
    assert (seed in unfinished, seed in exported(played)) == (False, True)
    assert (verified(unfinished).rolls_unchecked, verified(exported(played)).rolls_checked) == (
        2,
        2,
    )


@pytest.mark.parametrize("hashes_forged", [False, True])
def test_a_changed_die_is_named(played, hashes_forged):
    played.submit("y", {"type": "give_up"})
    head, line, _ = b"".join(receipt(played.events, "y")).splitlines(keepends=True)
    append = lines.read_append(line, "")
    dice = append.records[2].fields()["data"]["dice"]
    true, false = (
        json.dumps(d, separators=(",", ":")).encode() for d in (dice, [dice[0] % 6 + 1, *dice[1:]])
    )
    append.records[2] = append.records[2]._replace(body=append.records[2].body.replace(true, false))
    for at in range(2, 5) if hashes_forged else ():
        version, body, *_ = append.records[at]
        append.records[at] = append.records[at]._replace(
            hash=chain(append.records[at - 1].hash, "y", version, body)
        )
    forged = head + lines.append_line(append)
    verdict = verified(forged + lines.footer(5, sha256(forged).hexdigest()))
    assert len(verdict.problems) == (1 if hashes_forged else 2)
    assert "Event 3: roll 2 shows" in verdict.problems[-1]


def test_a_sound_store_verifies_even_while_it_lags(played):
    played.submit("m", point(1))
    assert problems_in(played) == []


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (
            lambda s, g: s.rewrite("m", lambda e: e[5].update(e=e[5]["e"].replace(b":3}", b":2}"))),
            'Event 5 of "m" has been altered',
        ),
        (lambda s, g: s.rewrite("m", lambda e: e.pop(3)), 'Event 3 of "m" is missing'),
        (lambda s, g: s.rewrite("m", lambda e: e.pop(5)), 'Event 5 of "m" is missing'),
        (lambda s, g: s.redis.delete("scorelog:stream:m"), 'Event 1 of "m" is missing'),
        (lambda s, g: misspell_view(s, "m"), 'view of "m" differs'),
        (lambda s, g: s.redis.setrange(g.key("view", "m"), 200, "X"), 'of "m" is missing'),
        (
            lambda s, g: s.redis.delete(g.key("list", game_list("tennis"))),
            'view of "m" differs',
        ),
        (lambda s, g: s.redis.delete(g.key("view", "m")), 'view of "m" is missing'),
    ],
    ids=[
        *("altered", "gap", "lost tail", "lost stream"),
        *("wrong view", "damaged view", "wrong list", "lost view"),
    ],
)
@in_streams
def test_damage_in_the_store_is_named(played, damage, problem):
    damage(played, played.projections.generations.served())
    assert problem in problems_in(played)[0]


def test_a_game_in_a_list_that_is_not_its_own_is_named(played):
    key = partial(played.projections.generations.served().key, "list")
    [entry] = played.redis.zrange(key(game_list("yahtzee")), 0, -1)
    played.redis.zadd(key("record:bea:tennis:won"), {entry: 0})
    assert problems_in(played) == ['The view of "y" differs from its events. Replay mends it.']
    played.run({"type": "replay"})
    assert problems_in(played) == []


@in_streams
def test_a_damaged_game_is_sent_to_a_restore_and_not_to_a_replay(store):
    store.open(match(), id="m", commands=[result("6-0 6-0")])
    store.settle()
    store.rewrite("m", lambda entries: entries.pop(2))
    verdict = store.run({"type": "verify"})
    assert verdict["problems"] == ['Event 2 of "m" is missing; the feed lists it.']
    assert "`scorelog restore`" in verdict["notes"][0]


def test_views_that_wait_for_a_replay_are_not_blamed(played, monkeypatch):
    misspell_view(played, "m")
    assert not played.run({"type": "verify"})["ok"]
    monkeypatch.setattr(view_store, "REVISION", view_store.REVISION + 1)
    verdict = played.run({"type": "verify"})
    assert verdict["ok"]
    assert "The views were not compared: a replay is about to renew them." in verdict["notes"]


@pytest.mark.parametrize("new_store", ["journal"], indirect=True)
def test_an_append_that_is_not_marked_yet_raises_no_alarm(played, monkeypatch):
    with ThreadPoolExecutor(1) as thread:
        verifying = []

        def verify_meanwhile():
            verifying.append(thread.submit(problems_in, played))
            wait(verifying, 0.3)

        before_the_next(monkeypatch, played.events, "_mark", verify_meanwhile)
        played.submit("m", point(1))
        assert verifying[0].result() == []


@pytest.mark.parametrize(
    ("version", "damage"),
    [
        (1, lambda entries: entries[1].update(e=b"junk")),
        (3, lambda entries: entries[3].update(h=bytes(32))),
        (3, lambda entries: entries.pop(3)),
        (5, lambda entries: entries[5].update(e=b"junk", h=b"junk")),
    ],
    ids=["opening", "hash", "gap", "both"],
)
@in_streams
def test_a_damaged_event_is_put_back_and_later_ones_stay(played, version, damage):
    backup = exported(played)
    played.submit("m", point(2))
    sound = exported(played)
    played.rewrite("m", damage)
    assert problems_in(played)
    report = restore(played.events, io.BytesIO(backup))
    assert (report.restored, report.mended, exported(played)) == (1, {"m": [version]}, sound)
    assert problems_in(played) == []


def test_a_lost_seed_is_put_back(played):
    backup = exported(played)
    played.rewrite("y", lambda entries: None)
    assert restore(played.events, io.BytesIO(backup)).mended == {"y": [1]}
    assert played.submit("y", ROLL)["state"]["rolls_left"] == 0


@pytest.mark.parametrize("damage", [{}, {"e": b"junk"}])
def test_a_backup_whose_hashes_do_not_fit_mends_nothing(store, new_store, damage):
    other = new_store()
    for one in (store, other):
        one.open(match(), key="opening", id="m")
        one.submit("m", point(1), key="point")
    store.rewrite("m", lambda entries: entries[1].update(damage))
    before = list(store.events.read("m"))
    with pytest.raises(Refused, match="different history"):
        restore(store.events, io.BytesIO(exported(other)))
    assert list(store.events.read("m")) == before


def test_a_long_game_is_verified_without_the_states_that_no_undo_returns_to(store):
    store.open(match("GAME"), id="m", commands=points("12" * 200))
    store.submit("m", [UNDO, UNDO, *points("21"), UNDO])
    store.work()
    assert problems_in(store) == []
    records = list(store.events.read("m"))
    assert undone_to(records) == {399, 400, 404}
    check = StreamCheck("m", undone_to=undone_to(records))
    for record in records:
        check.take(record, verdict := Verdict())
        assert verdict.ok
        assert len(check.retrace.history._before_commands if check.retrace.history else ()) <= 2


def test_a_view_that_is_behind_is_compared_as_far_as_it_has_got(store):
    store.open(match(), id="m", commands=points("12"))
    store.work()
    store.submit("m", points("11"))
    assert problems_in(store) == []
    misspell_view(store, "m")
    assert 'view of "m" differs' in problems_in(store)[0]
