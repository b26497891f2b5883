import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from scorelog.domain.errors import Malformed, NotFound, Refused, TooLarge, Unreadable
from scorelog.services import queues
from scorelog.services.backend import in_process
from scorelog.services.backup.export import export
from scorelog.services.backup.restore import restore
from scorelog.services.base import limits
from scorelog.services.base.plugins import Plugin
from scorelog.services.commands import requests
from scorelog.services.jobs.computers import troubles_of_computers
from scorelog.services.store import redis as events
from scorelog.services.store.event_store import Append
from scorelog.services.store.records import Record
from tests.support import coin, duel
from tests.support.queued import SUBMIT, outcomes
from tests.support.store import in_streams
from tests.support.stories import UNDO, VOID, match, point, points, rename


def everything_stored(store):
    return [list(store.events.read(name)) for name in store.events.streams()], store.events.feed()


def test_events_are_numbered_chained_and_pointed_to_by_the_feed(store):
    store.open(match(), id="m")
    store.submit("m", points("12"), key="k")
    previous = "0" * 64
    entries = store.redis.xrevrange("scorelog:stream:m")[::-1]
    for version, (entry_id, fields) in enumerate(entries, 1):
        assert entry_id == b"%d-0" % version
        previous = hashlib.sha256(f"{previous}\nm\n{version}\n".encode() + fields[b"e"]).hexdigest()
        assert fields[b"h"].hex() == previous
    assert [pointer[1:4] for pointer in store.events.feed()] == [("m", 1, 1), ("m", 2, 3)]
    assert store.events.marks.unfolded(9) == ["m"]


@pytest.mark.parametrize(("version", "right_hash"), [(7, True), (1, True), (2, False)])
def test_an_append_must_follow_the_exact_last_event(store, version, right_hash):
    store.open(match(), id="m")
    [first], before = store.events.read("m"), everything_stored(store)
    stray = Append(
        "m", "k", "f", first.hash if right_hash else bytes(32), [Record(version, b"{}", bytes(32))]
    )
    assert store.events.append([stray]) == ["conflict"]
    assert everything_stored(store) == before


@pytest.mark.parametrize(
    ("commands", "error", "because"),
    [
        (points("11111"), Refused, "Command 5 of 5: The match is over"),
        ([point(1), point(3)], Malformed, "Command 2 of 2: winner"),
        ([], Malformed, "empty"),
        (points("12" * 5_001), TooLarge, "10,000 commands"),
    ],
)
def test_a_list_is_applied_all_or_nothing(store, commands, error, because):
    store.open(match("GAME"), id="m")
    before = everything_stored(store)
    with pytest.raises(error, match=because):
        store.submit("m", commands)
    assert everything_stored(store) == before
    assert store.submit("m", point(2))["state"]["points"] == ["0", "15"]


def test_the_longest_list_fits_in_one_append(store):
    store.open(match("GAME"), id="m")
    assert store.submit("m", points("12" * 5_000))["version"] == 10_001
    assert store.submit("m", UNDO)["state"]["points"] == ["AD", "40"]


def test_a_game_holds_a_limited_number_of_events(store, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_A_GAME", 3)
    store.open(match(), id="m", commands=points("11"))
    with pytest.raises(TooLarge, match="at most 3 events"):
        store.submit("m", point(1))


def test_a_full_game_has_room_for_corrections_which_verify_and_restore(new_store, monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_A_GAME", 3)
    monkeypatch.setattr(limits, "CORRECTIONS_BEYOND", 4)
    store, copy = new_store(), new_store()
    store.open(match(), id="m", commands=points("11"))
    with pytest.raises(TooLarge, match="undo, void and rename"):
        store.submit("m", [UNDO, point(2)])
    assert store.submit("m", [UNDO, rename("Ann", "Amy"), VOID, UNDO])["version"] == 7
    with pytest.raises(TooLarge):
        store.submit("m", UNDO)
    assert restore(copy.events, io.BytesIO(b"".join(export(store.events)))).restored == 7


def test_a_decision_of_no_events_stores_nothing_and_replies_with_the_game(store, queue):
    stale, other = (store.with_plugins(duel=duel.PLUGIN) for _ in range(2))
    stale.open({"kind": "duel"}, id="d", commands=[duel.WAIT])
    latest = other.submit("d", [duel.WAIT, duel.HIT])
    assert (stale.submit("d", duel.WAIT), store.events.count_appends()) == (latest, 2)
    jobs = [queue.enqueue(SUBMIT, "d", it) for it in (duel.HIT, duel.HIT, duel.WAIT, duel.HIT)]
    stale.work(queues.COMMANDS)
    assert list(map(outcomes, jobs)) == [[3], [4], [4], [5]]


def test_a_computer_whose_move_changes_nothing_is_reported_and_holds_up_nobody(store):
    idle = replace(coin.COIN, decide=lambda state, command, context: [])
    process = store.with_plugins(coin=Plugin(games=[idle], computers=coin.PLUGIN.computers))
    process.open({"kind": "coin", "by_computer": True})
    process.work()
    process.work(queues.COMMANDS)
    assert "changes nothing" in troubles_of_computers(process.backend)[0]


def test_a_refused_opening_leaves_no_game(store):
    with pytest.raises(Malformed, match="not 7"):
        store.open({"kind": "dice", "commands": [{"type": "roll", "dice": [7] * 5}]})
    with pytest.raises(NotFound, match='no game "m"'):
        store.submit("m", point(1))
    assert everything_stored(store) == ([], [])


@pytest.mark.parametrize("same_process", [True, False])
def test_the_same_command_id_returns_the_first_outcome(store, same_process):
    store.open(match("GAME"), id="m")
    firsts = [store.submit("m", point(1), f"k{n}", expected_version=n) for n in range(1, 5)]
    writer = None if same_process else store.backend.writer()
    assert [store.submit("m", point(1), f"k{n}", n, writer) for n in range(1, 5)] == firsts
    assert store.events.version("m") == 5


def test_the_same_command_id_with_another_request_is_refused(store):
    store.open(match(), id="m")
    store.submit("m", point(1), key="k")
    with pytest.raises(Refused, match='"k" was used for another request'):
        store.submit("m", point(2), key="k")


def test_command_ids_count_per_game_and_those_of_openings_store_wide(store):
    first, other = store.open(match(), key="k"), store.open(match())
    assert store.open(match(), key="k") == first
    with pytest.raises(Refused, match="another request"):
        store.open({"kind": "dice"}, key="k")
    with pytest.raises(Refused, match="already a game"):
        store.open(match(), id=first["id"])
    assert [store.submit(game["id"], point(1), key="k")["version"] for game in (first, other)] == [
        2,
        2,
    ]


def test_a_version_conflict_names_both_versions(store):
    store.open(match(), id="m", commands=points("11"))
    with pytest.raises(Refused, match="expected version 1, but it is at version 3"):
        store.submit("m", point(1), expected_version=1)


def test_a_writer_does_not_refuse_from_stale_memory(store):
    store.open(match("GAME"), id="m", commands=points("1111"))
    store.submit("m", UNDO, writer=store.backend.writer())
    assert store.submit("m", point(2), expected_version=6)["state"]["points"] == ["40", "15"]


def test_twenty_racing_writers_lose_and_double_nothing(store):
    store.open({"kind": "dice"}, id="d")

    def race(number):
        writer = store.backend.writer()
        roll = {"type": "roll"}
        return [
            store.submit("d", roll, f"{number}-{n // 2}", writer=writer)["version"]
            for n in range(10)
        ]

    with ThreadPoolExecutor(20) as threads:
        acknowledged = [
            version for versions in threads.map(race, range(20)) for version in versions
        ]
    assert sorted(acknowledged) == sorted([*range(2, 102)] * 2)
    store.work()
    assert store.shown("d")["state"]["rolls"] == 100


def test_requests_that_share_a_round_trip_stand_alone_and_in_order(store):
    batch = [requests.to_open(match("GAME", id="m")), requests.to_submit("nope", point(1))]
    batch += [requests.to_submit("m", point(1)) for _ in range(5)]
    results = [getattr(result, "version", type(result)) for result in store.writer.write_all(batch)]
    assert results == [1, NotFound, 2, 3, 4, 5, Refused]


def test_undo_records_where_it_returns_to_and_takes_one_element_of_a_list(store):
    store.open(match(), id="m", commands=points("112"))
    assert store.submit("m", [UNDO, UNDO, point(2)])["state"]["points"] == ["15", "15"]
    undos = [r.fields()["data"] for r in store.events.read("m") if r.fields()["type"] == "Undone"]
    assert undos == [{"to": 3}, {"to": 2}]


@in_streams
def test_a_command_reads_no_more_of_a_long_game_than_of_a_short_one(store, monkeypatch):
    store.open(match("GAME"), id="m", commands=points("12" * 500))
    store.work()
    read, parse = [], events._records
    monkeypatch.setattr(events, "_records", lambda entries: read.extend(entries) or parse(entries))
    store.submit("m", point(1), writer=store.backend.writer())
    store.work()
    assert store.shown("m")["version"] == 1_002
    assert len(read) == 3


@in_streams
def test_a_rewound_stream_is_noticed_by_writer_and_worker(store):
    store.open(match(), id="m", commands=points("111"))
    store.work()
    store.rewrite("m", lambda entries: [entries.pop(4), entries.pop(3)])
    store.submit("m", points("22"), writer=store.backend.writer())
    assert store.submit("m", point(2))["state"]["points"] == ["15", "40"]
    store.work()
    assert store.shown("m")["state"]["points"] == ["15", "40"]


def test_a_sealed_seed_is_in_the_stream_and_nowhere_else(store):
    store.open({"kind": "yahtzee", "players": ["Ann"]}, id="y")
    reply = store.submit("y", {"type": "roll"}, writer=store.backend.writer())
    store.work()
    opening, roll = store.events.read("y")
    generation = store.projections.generations.served()
    elsewhere = [
        reply,
        opening.body,
        roll,
        store.shown("y"),
        store.redis.hgetall(generation.key("checkpoint", "y")),
    ]
    assert len(opening.sealed) == 64
    assert opening.sealed.decode() not in repr(elsewhere)


def test_a_newer_format_is_refused(store, tmp_path):
    store.redis.set("scorelog:format", 99)
    (journal := tmp_path / "newer.jsonl").write_text('{"scorelog":"journal","format":99}\n')
    opening = partial(in_process, journal) if store.backend.in_process else store.events.prepare
    with pytest.raises(Unreadable, match=r"format 99.*Upgrade"):
        opening()
