"""Erasing a person, from every kind of stream and from all that is made of the streams."""

import io
import json
from datetime import timedelta
from typing import Literal, NamedTuple

import pytest

from scorelog.domain.corrections import Undo
from scorelog.domain.errors import ScorelogError
from scorelog.domain.registration import ChangePlayer, MergePlayer, PlayerChanges
from scorelog.plugins import Game, Opened, Opening, Player, Plugin, Standing, View
from scorelog.services.backup.comparing import contains
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import restore
from scorelog.services.base.background import beating
from scorelog.services.commands import requests
from scorelog.services.erasing.planning import plan_erasure
from scorelog.services.erasing.rewriting import Search
from scorelog.services.projections.views.finding import Filters
from scorelog.services.queues.uploads import Upload
from scorelog.services.verification.files import verify_file
from scorelog.services.verification.signatures import SigningKey
from tests.support import legs
from tests.support.club import Club
from tests.support.searching import holds, keys_holding
from tests.support.stories import UNDO, VOID, match, point, points, rename, result

ZED, FORMER = "Zed Quill", "Former player 1"
WIN = result("6-4 6-4")


def plan(store, name):
    store.settle()
    membership = store.backend.membership
    secret = membership.secret() or b"0" * 64
    return plan_erasure(store.backend, name, len(membership.read().erasures) + 1, secret), secret


def record(store, name):
    (erasure, report), secret = plan(store, name)
    store.backend.membership.add(store.writer, erasure, secret=secret)
    return report


def finish(store):
    with store.folding(), beating(store.keep_projections, every=0.02):
        assert "finished" in (outcome := store.run({"type": "finish_erasing"})), outcome
    store.settle()
    assert store.run({"type": "verify"})["problems"] == []


def erase(store, name):
    report = record(store, name)
    finish(store)
    return report


def backup(store):
    return b"".join(export(store.events))


def traces(store, *names):
    return keys_holding(store.redis, *names) + ["the events"] * holds(backup(store), *names)


def played(store, one, two, **more):
    return store.open(match(players=[one, two], **more), commands=[WIN])["id"]


def players(store, id):
    return store.shown(id)["state"]["players"]


def change(store, id, command):
    store.send(requests.to_change(id, command, None, None))


def load(store, sheet, **options):
    upload = Upload(store.redis)
    upload.add(sheet.encode())
    with store.folding():
        report = store.run({"type": "import", "upload": upload.id, **options})
    return [it["status"] for it in report["records"]]


def everything_of(store, *names):
    """What the projections say, with these names as the stand-in's."""
    store.settle()
    said = json.dumps({name: store.values(name) for name in store.backend.plugins.projections})
    for name in names:
        said = said.replace(name, FORMER).replace(name.lower(), FORMER.lower())
    return json.loads(said)


def test_games_of_every_kind_stay_under_a_stand_in_and_nobody_elses_records_change(store):
    store = store.with_plugins(legs=legs.plugin(True))
    for day, other in enumerate(("Ann", "Bea", "Ann"), 1):
        played(store, ZED, other, date=f"2026-01-0{day}", competition="Cup")
    played(store, "Bea", "Ann", date="2026-01-09", competition="Cup")
    store.open(match(players=["ZED  quill", "Bea"]), commands=[WIN, VOID])
    store.open(
        {"kind": "legs", "players": [ZED, "Ann"], "commands": [{"type": "leg", "winner": 1}] * 2}
    )
    dice = store.open({"kind": "yahtzee", "players": [ZED], "commands": [{"type": "roll"}]})["id"]
    seats = [{"name": ZED, "bet": 5}, {"name": "Ann", "bet": 5, "folded": True}]
    store.open(
        {"kind": "poker", "commands": [{"type": "showdown", "seats": seats}, {"type": "close"}]}
    )
    before = everything_of(store, ZED)
    assert traces(store, "quill")

    report = erase(store, "zed quill")

    assert (report.names, len(report.games)) == (["ZED  quill", ZED], 7)
    assert traces(store, "zed", "quill") == []
    assert everything_of(store) == before
    assert store.submit(dice, {"type": "roll"})["erased_at"].startswith("20")
    assert verify_file(io.BytesIO(backup(store)), store.backend.plugins).rolls_checked == 2
    found = (store.backend.finder.page(Filters(q=q), None, 50)[0] for q in ("quill", "former"))
    assert list(map(len, found)) == [0, 6]


def test_a_registered_player_goes_under_every_name_that_they_have_had(store):
    zed, twin = store.register("Zed Stone"), store.register("Z Quill")
    games = [played(store, name, "Ann") for name in (zed, "Zed Stone", twin, "Zedd")]
    change(store, zed, ChangePlayer(changes=PlayerChanges(name=ZED)))
    for other in (twin, "Zedd"):
        change(store, zed, MergePlayer(other=other))
    games.append(
        store.open(match(players=["Zde", "Ann"]), commands=[rename("Zde", ZED), WIN])["id"]
    )
    bea = store.register("Bea")
    change(store, bea, ChangePlayer(changes=PlayerChanges(name=ZED)))
    change(store, bea, Undo())
    before = everything_of(store, ZED)

    erase(store, "Zed Stone")

    assert traces(store, "zed", "zedd", "zde", "quill", "stone") == []
    assert {players(store, id)[0] for id in games} == {FORMER}
    assert everything_of(store) == before
    assert store.backend.membership.read().revocations == {zed: 1, twin: 1}


def test_a_name_that_is_left_only_in_a_games_history_is_found(store):
    game = store.open(match(players=[ZED, "Ann"]), commands=[rename(ZED, "Gone"), WIN])["id"]
    erase(store, ZED)
    assert (traces(store, "quill"), players(store, game)) == ([], ["Gone", "Ann"])


def test_somebody_who_was_entered_in_their_place_by_a_slip_is_not_erased(store):
    own = played(store, "Bea", "Ann")
    store.open(match(players=["Bea", "Ann"]), commands=[rename("Bea", ZED)])
    report = erase(store, ZED)
    assert (report.names, report.others, players(store, own)) == ([ZED], ["Bea"], ["Bea", "Ann"])


def test_a_namesake_keeps_their_name_and_their_record(store):
    first = store.register("Sam")
    alone = played(store, "Sam", "Ann", title="Sam at home")
    second = store.register("Sam")
    unsure, met = played(store, "Sam", "Ann"), played(store, second, first)
    theirs = played(store, second, "Ann", title="Sam again")
    before = everything_of(store)["careers"][second]
    with pytest.raises(ScorelogError, match=f"({first}, {second})|({second}, {first})"):
        plan(store, "Sam")

    assert erase(store, first).others == ["Sam"]

    assert [players(store, id)[0] for id in (alone, unsure, theirs)] == [
        FORMER,
        f"{FORMER} (uncertain)",
        "Sam",
    ]
    assert players(store, met) == ["Sam", FORMER]
    assert [store.shown(id)["state"]["title"] for id in (alone, theirs)] == [
        f"{FORMER} at home",
        "Sam again",
    ]
    assert everything_of(store)["careers"][second] == before


def test_titles_lose_the_name_and_ids_that_hold_it_are_listed(store):
    store.open(match(id="zed-v-ann", players=["Zed", "Ann"], title="ZED's farewell"), key="for zed")
    trophy = played(store, "Ann", "Bea", competition="The Zed Trophy")
    longer = played(store, "Zed Lee", "Zedek", title="Zed Lee v Zedek")
    homage = played(store, "Ann", "Bea", title="For Zed Lee")

    report = erase(store, "Zed")

    assert {(it.id, it.field, it.before, it.after) for it in report.texts} == {
        ("zed-v-ann", "title", "ZED's farewell", f"{FORMER}'s farewell"),
        (trophy, "competition", "The Zed Trophy", f"The {FORMER} Trophy"),
    }
    assert (report.ids, report.others) == (["for zed", "zed-v-ann"], ["Zed Lee"])
    assert [store.events.version(id) for id in (longer, homage)] == [2, 2]
    assert list(store.values("standings")) == [f"The {FORMER} Trophy"]


@pytest.mark.parametrize(
    "name", ["Ace", "Fair", "Tennis", "Best", "Player 1", "Former", "田中", "🎾"]
)
def test_a_name_that_is_a_word_of_the_rules_changes_no_other_game(store, name):
    ace = store.open(match(), commands=[point(1, "ace")])["id"]
    dice = store.open({"kind": "yahtzee", "players": ["Ann"]})["id"]
    Club(store, game={"format": "best-of-3"}, groups={"A": ["Ann", "Bea"]})
    own = store.open(match(players=[name, "Ann"], title=name), commands=[point(1, "ace")])["id"]
    report = erase(store, name)
    assert (report.games, report.competitions, players(store, own)) == ([own], [], [FORMER, "Ann"])
    assert store.shown(own)["state"]["title"] == FORMER
    assert [store.events.version(id) for id in (ace, dice)] == [2, 1]


def test_a_salt_stays_so_that_the_dice_still_check_and_is_listed(store):
    rolls = [{"type": "roll", "salt": f"{ZED} rolls"}]
    game = store.open({"kind": "yahtzee", "players": [ZED], "commands": rolls})["id"]
    report = erase(store, ZED)
    assert [(it.id, it.field, it.after) for it in report.texts] == [(game, "salt", None)]
    assert players(store, game) == [FORMER]


def test_two_spellings_at_one_poker_table_stay_two_seats(store):
    def hand(*names):
        return {
            "type": "showdown",
            "seats": [{"name": it, "bet": 5, "folded": it != names[0]} for it in names],
        }

    commands = [
        hand("Zed", "zed", "Ann"),
        hand("Zde", "Zed", "Ann"),
        {"type": "close"},
        rename("Zde", "Zed"),
    ]
    store.open({"kind": "poker", "commands": commands})
    erase(store, "Zed")
    assert traces(store, "zed", "zde") == []


class OpenRace(Opening):
    kind: Literal["race"] = "race"
    runners: list[str]


class RaceOpened(Opened):
    times: dict[str, int]
    note: str


class Race(NamedTuple):
    runners: tuple[str, ...]


RACE = Game(
    opening=OpenRace,
    opened=RaceOpened,
    commands=None,
    events=None,
    state=Race,
    open=lambda it, _: RaceOpened(
        kind="race", times=dict.fromkeys(it.runners, 9), note=f"{it.runners[0]} won"
    ),
    initial=lambda opened: Race(tuple(opened.times)),
    decide=None,
    evolve=None,
    view=lambda race: View(summary=", ".join(race.runners)),
    standing=lambda race: Standing(players=[Player(name=name) for name in race.runners]),
)


def test_a_plugin_that_keeps_names_as_plain_text_needs_only_to_be_loaded(store):
    loaded = store.with_plugins(race=Plugin(games=[RACE]))
    game = loaded.open({"kind": "race", "runners": ["Zed", "Zed Lee"]})["id"]
    with pytest.raises(ScorelogError, match='Load the plug-in of "race"'):
        plan_erasure(store.backend, "Zed", 1, b"0")
    erase(loaded, "Zed")
    assert loaded.shown(game)["state"]["summary"] == f"{FORMER}, Zed Lee"
    assert f'"note":"{FORMER} won"'.encode() in next(store.events.read(game)).body


def test_a_competition_keeps_its_results_and_goes_on(store):
    club = Club(store, groups={"Box": [ZED, "Ann", "Bea"]})
    club.organise("enter", player="Yul Late")
    club.organise("adjust", player="Ann", points=1, reason=f"{ZED} came late")
    for winner, loser in ((ZED, "Ann"), ("Yul Late", ZED), ("Bea", "Ann")):
        club.beats(winner, loser)
    before = club.table("played", "points")

    assert erase(store, ZED).competitions == ["cup"]
    erase(store, "Yul Late")

    new = {ZED: FORMER, "Yul Late": "Former player 2"}
    assert club.table("played", "points") == [
        (new.get(name, name), *rest) for name, *rest in before
    ]
    assert (traces(store, "quill", "yul"), club.view["conflicts"]) == ([], [])
    club.beats(FORMER, "Bea")
    club.organise("undo")
    assert club.view["adjustments"] == []


def test_a_game_in_play_goes_on_and_undo_passes_over_the_erasure(store):
    long = [*points("12" * 400), *points("11")]
    game = store.open(match(players=[ZED, "Ann"]), commands=long[:-1])["id"]
    store.submit(game, point(1), key="last")
    erase(store, ZED)
    assert store.submit(game, point(1), key="last")["version"] == 803
    after = store.submit(game, UNDO)
    assert (after["state"]["players"][0], after["state"]["points"]) == (FORMER, ["AD", "40"])
    assert traces(store, "quill") == []


def test_what_is_played_while_a_stream_is_rewritten_is_kept_and_loses_the_name_too(store):
    hand = {
        "type": "showdown",
        "seats": [{"name": ZED, "bet": 5}, {"name": "Ann", "bet": 5, "folded": True}],
    }
    table = store.open({"kind": "poker", "commands": [hand]})["id"]
    record(store, ZED)
    [sought] = store.backend.membership.erased()
    [mention] = Search(sought, store.backend.plugins).among(store.events, [table])
    rewrite, hands = mention.erased(sought).rewrite, [hand] * (not store.backend.in_process)
    store.submit(table, hand)

    def complete(later):
        """Somebody plays at the last moment, which a journal's lock does not allow."""
        if hands:
            store.submit(table, hands.pop())
        return rewrite.complete(later)

    sent = 2 + len(hands)
    for _ in range(2):
        store.events.rewrite([rewrite._replace(complete=complete)])
    assert (store.events.version(table), holds(backup(store), "quill")) == (sent + 2, False)
    finish(store)
    assert store.shown(table)["state"]["showdowns"] == sent


def test_a_damaged_game_is_not_given_new_hashes(store):
    game = played(store, ZED, "Ann")
    store.rewrite(game, lambda events: events[2].update(e=events[2]["e"].replace(b"6-4", b"6-1")))
    with pytest.raises(ScorelogError, match="has been altered") as refusal:
        plan(store, ZED)
    assert refusal.value.params == {"game": game}


def test_a_name_that_is_unknown_is_refused_with_the_candidates(store):
    played(store, ZED, "Zed Lee", title="Zed")
    for given, candidates in (("Zed", ["Zed Lee", ZED]), ("Zed Quil", [ZED]), ("Nobody", [])):
        with pytest.raises(ScorelogError) as refusal:
            plan(store, given)
        assert refusal.value.params["candidates"] == candidates
    erase(store, ZED)
    with pytest.raises(ScorelogError, match="erased already"):
        plan(store, FORMER)


def test_a_stand_in_takes_no_name_that_is_in_use(store):
    played(store, ZED, FORMER)
    assert erase(store, ZED).stand_in == "Former player 2"


def test_an_older_backup_does_not_bring_the_name_back(new_store):
    store, other = new_store(), new_store()
    game = played(store, store.register(ZED), "Ann")
    elsewhere = other.open(match(players=[ZED, "Bea"]))["id"]
    other.submit(elsewhere, WIN)
    key = SigningKey()
    old, signed, foreign = backup(store), b"".join(receipt(store.events, game, key)), backup(other)
    erase(store, ZED)

    restored = [restore(store.events, io.BytesIO(it)).restored for it in (old, foreign, foreign)]

    finish(store)
    assert (restored, traces(store, "quill")) == ([0, 3, 0], [])
    assert players(store, elsewhere) == [FORMER, "Bea"]
    assert verify_file(io.BytesIO(signed), key=key.verifier).signature == "checked"
    assert contains(io.BytesIO(backup(store)), io.BytesIO(old))
    assert not contains(io.BytesIO(old), io.BytesIO(backup(store)))
    assert "A name was erased" in verify_file(io.BytesIO(backup(store))).notes[0]

    fresh = new_store()
    for file in (backup(store), old):
        restore(fresh.events, io.BytesIO(file))
    assert not holds(backup(fresh), "quill")


SHEET = f"date,competition,winner,loser,score\n2026-01-05,{ZED} Cup,{ZED},Ann,6-4 6-4\n"


@pytest.mark.parametrize("on_fixtures", [False, True])
def test_the_same_sheet_does_not_bring_the_name_back(store, on_fixtures):
    if on_fixtures:
        Club(store, f"{ZED} Cup", id="cup", groups={"Box": [ZED, "Ann", "Bea"]})
    assert load(store, SHEET) == ["imported"]
    erase(store, ZED)
    grown = f"{SHEET}2026-01-06,{ZED} Cup,Bea,{ZED},6-1 6-1\n2026-01-07,,{ZED},{ZED},6-1 6-1\n"
    assert load(store, SHEET, update=True) == ["duplicate"]
    assert load(store, grown) == ["duplicate", "imported", "rejected"]
    store.settle()
    assert traces(store, "quill") == []


def test_a_newcomer_of_the_same_name_is_imported_and_gets_no_old_game(store):
    load(store, SHEET)
    erase(store, ZED)
    assert load(store, f"{SHEET}2099-01-06,,Bea,{ZED},6-1 6-1\n") == ["duplicate", "imported"]
    store.register(ZED)
    assert load(store, SHEET) == ["duplicate"]
    assert len(store.backend.finder.page(Filters(player=ZED), None, 50)[0]) == 1


def test_ended_jobs_and_waiting_uploads_lose_the_name(store, queue):
    jobs = [
        queue.enqueue("scorelog.workers.jobs.open_game", match(players=names))
        for names in (["Zoë Quill", "Ann"], ["Zoë Quill"], ["Bea", "Ann"])
    ]
    store.work("scorelog")
    upload = Upload(store.redis)
    upload.add("Zoë Quill".encode())
    erase(store, "Zoë Quill")
    upload.add(b"The rest of the file")
    assert (traces(store, "quill"), Upload.all(store.redis)) == ([], [])
    assert [bool(queue.fetch_job(job.id)) for job in jobs] == [False, False, True]


def test_a_job_that_is_still_to_run_is_listed(store, queue):
    played(store, ZED, "Ann")
    job = queue.enqueue_in(
        timedelta(hours=1), "scorelog.workers.jobs.open_game", match(players=[ZED, "Ann"])
    )
    erase(store, ZED)
    assert job.id in store.backend.membership.read().finished[1].left[0]


def test_two_merged_names_in_one_game_stay_one_person(store):
    zed = store.register(ZED)
    for one, two in (("Z Quill", ZED), (ZED, "Ann")):
        played(store, one, two)
    hands = [
        {
            "type": "showdown",
            "seats": [{"name": it, "bet": 5}, {"name": "Ann", "bet": 5, "folded": True}],
        }
        for it in ("Z Quill", ZED)
    ]
    store.open({"kind": "poker", "commands": [*hands, {"type": "close"}]})
    change(store, zed, MergePlayer(other="Z Quill"))
    before = everything_of(store, ZED)
    erase(store, zed)
    assert (everything_of(store), traces(store, "quill")) == (before, [])


def test_a_misspelling_that_a_competition_has_mended_goes_too(store):
    club = Club(store, groups={"Box": ["Zed Qill", "Ann", "Bea"]})
    club.beats("Zed Qill", "Ann")
    club.organise("rename", **{"from": "Zed Qill", "to": ZED})
    club.beats(ZED, "Bea")
    ratings = [row["rating"] for row in everything_of(store)["ratings"]["tennis"]]
    erase(store, ZED)
    assert (traces(store, "zed"), club.table("wins")[0]) == ([], (FORMER, 2))
    assert [row["rating"] for row in everything_of(store)["ratings"]["tennis"]] == ratings


def test_an_update_mends_a_score_and_leaves_the_name_out(store):
    load(store, sheet := f"{SHEET}2026-01-06,{ZED} Cup,Ann,Bea,6-2 6-2\n")
    erase(store, ZED)
    assert load(store, sheet.replace("6-2 6-2", "6-2 6-4"), update=True) == ["duplicate", "updated"]
    assert traces(store, "quill") == []


@pytest.mark.parametrize("day", ["2026-01-05", "2099-01-05"])
def test_a_match_that_was_typed_in_is_still_recognised_once_a_newcomer_has_the_name(store, day):
    played(store, ZED, "Ann", date=day)
    erase(store, ZED)
    store.register(ZED)
    assert load(store, f"date,winner,loser,score\n{day},{ZED},Ann,6-4 6-4\n") == ["duplicate"]


def test_an_erasure_spoils_no_expected_version(store):
    game = store.open(match(players=[ZED, "Ann"]))["id"]
    erase(store, ZED)
    assert store.submit(game, point(1), expected_version=1)["version"] == 3
    with pytest.raises(ScorelogError, match="has moved on"):
        store.submit(game, point(1), expected_version=1)
