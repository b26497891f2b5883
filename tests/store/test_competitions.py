"""Competitions with their games: tables and draws follow whatever is stored."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from random import Random

import pytest

from scorelog.domain.errors import Refused, ScorelogError
from scorelog.domain.registration import ChangePlayer, MergePlayer
from scorelog.services import queues
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import restore
from scorelog.services.commands import requests
from scorelog.services.competitions.reading import Competitions
from scorelog.services.verification.files import verify_file
from tests.support import legs
from tests.support.club import BOXES, CLUB_POINTS, Club, names
from tests.support.stories import UNDO, VOID, games, point, rename, result, turn

FOUR = {"draw": ["Ann", "Bea", "Cy", "Di"]}
only_on_redis = pytest.mark.parametrize("new_store", ["redis"], indirect=True)


@contextmanager
def refused(code):
    with pytest.raises(ScorelogError) as refusal:
        yield
    assert refusal.value.code == code, refusal.value


@pytest.fixture
def boxes(store):
    return Club(store, groups=BOXES, points=CLUB_POINTS, order=["points", "meeting", "sets"])


def test_a_table_has_the_clubs_points_and_says_what_decided_each_place(boxes):
    boxes.beats("Bea", "Ann", "6-4 3-6 7-5")
    boxes.beats("Ann", "Cy")
    boxes.organise("adjust", player="Bea", points=1, reason="Umpired the final")
    assert boxes.table("played", "wins", "points", "sets", "decided_by") == [
        ("Bea", 1, 1, 4, [2, 1], "meeting"),
        ("Ann", 2, 1, 4, [3, 2], "meeting"),
        ("Cy", 1, 0, 0, [0, 2], "points"),
    ]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (None, [2, 0, 0]),
        ({"win": 2, "loss": 1}, [4, 1, 0]),
        ({"each": {"sets": 1}}, [4, 1, 0]),
        ({"win": 3, "each": {"games": 0.1}, "unplayed": [2, -1]}, [6.5, 1.4, -1]),
    ],
)
def test_points_for_a_close_win_and_for_a_walkover(store, points, expected):
    club = Club(store, groups={"A": ["Ann", "Bea", "Cy"]}, points=points)
    club.beats("Ann", "Bea", "6-4 3-6 6-4")
    club.organise("walkover", fixture=club.fixture("Ann", "Cy")["id"], winner="Ann")
    assert dict(club.table("points")) == dict(zip(["Ann", "Bea", "Cy"], expected, strict=True))


def test_a_walkover_counts_the_same_from_the_organiser_as_from_the_umpire(store):
    one, other = (Club(store, name, groups=BOXES, points={"unplayed": [2, 0]}) for name in "AB")
    one.organise("walkover", fixture="1v2", winner="Bea")
    other.send("1v2", {"type": "walkover", "side": 1})
    assert one.view["groups"] == other.view["groups"]
    assert one.table("points", "sets")[0] == ("Bea", 2, [2, 0])


def test_unplayed_fixtures_are_no_games_and_a_refused_result_leaves_none(boxes, store):
    with refused("impossible_set_score"):
        boxes.beats("Ann", "Bea", "9-4 6-4")
    assert store.events.streams() == [f"competition:{boxes.id}"]
    game = boxes.beats("Bea", "Ann", "7-6(5) 6-2", date="2026-01-12")
    store.settle()
    assert store.listed("games:::") == [game["id"]]
    shown = {name: game["state"][name] for name in ("players", "score", "date", "competition")}
    assert shown == {
        "players": ["Ann", "Bea"],
        "score": "6-7(5) 2-6",
        "date": "2026-01-12",
        "competition": "Cup",
    }
    assert store.values("standings") == {}
    assert store.values("ratings")["tennis"][0]["player"] == "Bea"


def test_a_fixture_takes_one_game_however_many_enter_it_at_once(boxes, store):
    def enter(score):
        with suppress(Refused):
            return boxes.send("1v2", result(score))["state"]["score"]

    with ThreadPoolExecutor(8) as threads:
        [accepted] = filter(None, threads.map(enter, [f"6-{n % 5} 6-{n // 5}" for n in range(8)]))
    assert boxes.fixture("Ann", "Bea")["score"] == accepted
    assert len(store.events.streams("fx-")) == 1
    with refused("fixture_has_a_game"):
        boxes.beats("Bea", "Ann")


def test_a_request_that_is_sent_again_counts_once(boxes):
    for key, command in (("opens", point(1)), ("goes on", point(2)), ("voids", VOID)):
        assert boxes.send("1v2", command, key) == boxes.send("1v2", command, key)
    assert boxes.send("1v2", point(1), "opens")["version"] == 2
    assert boxes.fixture("Ann", "Bea")["status"] == "open"
    with refused("key_reused"):
        boxes.send("1v2", point(2), "opens")
    for _ in range(2):
        boxes.organise("withdraw", key="once", player="Cy")
    assert boxes.view["version"] == 2


def test_a_table_follows_the_pad_an_undo_and_a_void(boxes, store):
    game = boxes.send("1v2", [])["id"]
    assert boxes.fixture("Ann", "Bea")["status"] == "open"
    store.submit(game, games("2" * 11))
    assert boxes.fixture("Ann", "Bea")["status"] == "playing"
    store.submit(game, games("2"))
    assert boxes.table("points")[0] == ("Bea", 3)
    store.submit(game, UNDO)
    assert boxes.table("points")[0] == ("Ann", 0)
    store.submit(game, VOID)
    assert boxes.beats("Ann", "Bea")["id"] != game
    assert boxes.table("points")[0] == ("Ann", 3)
    store.submit(game, UNDO)
    assert [it["reason"] for it in boxes.view["conflicts"]] == ["two_games"] * 2
    assert boxes.table("points")[0] == ("Ann", 0)


def test_a_result_has_its_own_day_also_where_the_pad_was_opened_on_another(boxes, store):
    opened = boxes.send("1v2", [], date="2026-01-05")["id"]
    with refused("match_undecided"):
        boxes.beats("Ann", "Bea", "6-4", date="2026-01-12")
    assert not store.writer.latest(opened).voided
    boxes.beats("Ann", "Bea", date="2026-01-12")
    assert boxes.fixture("Ann", "Bea")["played_on"] == "2026-01-12"
    boxes.send("2v3", point(1), date="2026-01-05")
    with refused("date_differs"):
        boxes.beats("Bea", "Cy", date="2026-01-12")


@pytest.mark.parametrize(
    ("results", "table"),
    [("stand", [("Bea", 3), ("Cy", 3), ("Ann", 0)]), ("struck", [("Ann", 0), ("Bea", 0)])],
)
def test_a_withdrawal_lets_results_stand_or_strikes_them_out(boxes, results, table):
    boxes.beats("Cy", "Ann")
    before = boxes.view["groups"]
    boxes.organise("withdraw", player="Cy", results=results)
    assert (boxes.table("points"), boxes.view["conflicts"]) == (table, [])
    with refused("fixture_is_settled" if results == "stand" else "no_such_fixture"):
        boxes.send("2v3", result("6-0 6-0"))
    boxes.organise("enter", player="Cy")
    assert boxes.view["groups"] == before


def test_a_stand_in_has_the_fixtures_that_are_left_and_a_row_of_their_own(boxes):
    boxes.beats("Di", "Ed")
    boxes.organise("walkover", fixture=boxes.fixture("Di", "Flo")["id"], winner="Di")
    boxes.organise("replace", player="Di", **{"with": "Hal"})
    boxes.beats("Hal", "Gus")
    assert boxes.table("played", "left", group=1)[:2] == [("Di", 2, "replaced"), ("Hal", 1, None)]


def test_a_late_entrant_leaves_the_results_where_they_are(boxes):
    boxes.beats("Di", "Ed")
    boxes.organise("enter", player="Hal", group="box 2")
    assert len(boxes.view["fixtures"]) == 3 + 10
    boxes.beats("Hal", "Di")
    assert boxes.table("wins", group=1)[:2] == [("Hal", 1), ("Di", 1)]
    boxes.organise("undo")
    boxes.organise("enter", player="Ida", group="Box 2")
    [conflict] = boxes.view["conflicts"]
    assert (sorted(conflict["sides"]), dict(boxes.table("wins", group=1))["Ida"]) == (
        ["Di", "Hal"],
        0,
    )


def test_a_decision_that_goes_against_a_result_is_refused(boxes):
    boxes.beats("Ann", "Bea")
    with refused("would_conflict"):
        boxes.organise("move", player="Ann", group="Box 2")
    with refused("fixture_has_a_game"):
        boxes.organise("walkover", fixture="1v2", winner="Bea")
    with refused("not_in_fixture"):
        boxes.organise("walkover", fixture="2v3", winner="Ann")
    with refused("not_in_fixture"):
        boxes.send("2v3", result("6-0 6-0"), side1="Ann")
    assert boxes.view["version"] == 1


def test_the_next_league_promotes_relegates_and_can_be_rearranged(boxes):
    for winner, loser in (
        ("Cy", "Ann"),
        ("Bea", "Ann"),
        ("Cy", "Bea"),
        ("Gus", "Di"),
        ("Flo", "Gus"),
    ):
        boxes.beats(winner, loser)
    boxes.organise("withdraw", player="Flo")
    boxes.organise("close")
    assert (boxes.view["finished"], boxes.view["winner"]) == (True, "Cy")
    rules = {name: boxes.view[name] for name in ("points", "order", "legs", "game")}
    with refused("too_few_to_move"):
        boxes.organiser.create_next(boxes.id, {"name": "February", "move": 4}, None)
    boxes.id = boxes.organiser.create_next(boxes.id, {"name": "February"}, None).view.id
    assert (boxes.table(), boxes.table(group=1)) == (["Cy", "Bea", "Ed"], ["Ann", "Gus", "Di"])
    assert {name: boxes.view[name] for name in rules} == rules
    boxes.organise("move", player="Ann", group="Box 1")
    assert boxes.table(group=1) == ["Gus", "Di"]


def test_a_name_is_one_in_any_case_until_its_competition_is_void(store):
    first = Club(store, "Club Cup", knockout=FOUR)
    with refused("competition_name_taken"):
        Club(store, "CLUB  cup", id="other", knockout=FOUR)
    first.organise("void")
    with refused("game_void"):
        first.beats("Ann", "Bea")
    assert (first.id, Club(store, "club cup", knockout=FOUR).id) == ("club-cup", "club-cup-2")
    with refused("competition_name_taken"):
        first.organise("undo")


def test_a_rename_keeps_the_results_and_a_registered_players_follows_by_itself(boxes, store):
    boxes.beats("Ann", "Bea")
    boxes.organise(**rename("Ann", "Anne"))
    change = ChangePlayer(changes={"name": "Bea Lee"})
    store.send(requests.to_change(store.register("Bea"), change, {}, None))
    boxes.beats("Bea Lee", "Cy")
    boxes.organise("adjust", player="Bea Lee", points=-1, reason="Late")
    assert boxes.table("points") == [("Anne", 3), ("Bea Lee", 2), ("Cy", 0)]


def test_a_knockout_runs_through_byes_to_its_winner_and_its_third_place(store):
    cup = Club(
        store,
        knockout={"draw": ["Ann", None, "Bea", "Cy", "Di", "Ed", None, None], "third_place": True},
    )
    assert cup.statuses() == [
        "bye",
        "open",
        "open",
        "bye",
        "waiting",
        "waiting",
        "waiting",
        "waiting",
    ]
    for code, fixture in (("fixture_waits", "r2-1"), ("fixture_is_a_bye", "r1-1")):
        with refused(code):
            cup.send(fixture, result("6-0 6-0"))
    for winner, loser in (("Cy", "Bea"), ("Ed", "Di"), ("Cy", "Ann"), ("Ed", "Cy")):
        cup.beats(winner, loser)
    view = cup.view
    assert (view["finished"], view["winner"], view["fixtures"][-1]["winner"]) == (True, "Ed", "Ann")


def test_a_late_entrant_takes_a_bye_unless_its_holder_has_played_on(store):
    cup = Club(store, knockout={"draw": ["Ann", None, "Bea", None]})
    game = cup.beats("Ann", "Bea")["id"]
    with refused("would_conflict"):
        cup.organise("enter", player="Cy")
    store.submit(game, VOID)
    cup.organise("enter", player="Cy")
    assert cup.fixture("Cy")["sides"] == ["Bea", "Cy"]


def test_a_match_of_somebody_who_did_not_advance_is_a_conflict_with_two_ways_out(store):
    cup = Club(store, knockout=FOUR)
    cup.beats("Ann", "Bea")
    cup.beats("Cy", "Di")
    final = cup.beats("Ann", "Cy")["id"]
    cup.send("r1-1", [UNDO, result("4-6 4-6")])
    [conflict], view = cup.view["conflicts"], cup.view
    assert (view["winner"], view["fixtures"][2]["status"]) == (None, "conflict")
    assert (conflict["game"], conflict["sides"]) == (final, ["Ann", "Cy"])
    with refused("fixture_in_conflict"):
        cup.beats("Bea", "Cy")
    cup.send("r1-1", [UNDO, result("6-0 6-0")])
    assert cup.view["winner"] == "Ann"
    cup.send("r1-1", [UNDO, result("4-6 4-6")])
    cup.send("r2-1", VOID)
    cup.beats("Bea", "Cy")
    assert (cup.view["winner"], cup.view["conflicts"]) == ("Bea", [])


def test_walkovers_and_withdrawals_move_a_knockout_on(store):
    cup = Club(store, knockout=FOUR)
    cup.organise("walkover", fixture="r1-1", winner=None)
    cup.organise("withdraw", player="Di")
    assert (cup.statuses(), cup.view["winner"]) == (["done", "done", "bye"], "Cy")
    cup.organise("reopen", fixture="r1-1")
    assert cup.statuses() == ["open", "done", "waiting"]


def test_group_winners_meet_runners_up_and_whoever_gave_up_is_passed_over(store):
    cup = Club(store, groups=BOXES, knockout={"qualify": 2})
    for winner, loser in (
        ("Ann", "Bea"),
        ("Ann", "Cy"),
        ("Bea", "Cy"),
        ("Di", "Ed"),
        ("Di", "Flo"),
    ):
        cup.beats(winner, loser)
    assert [it["sides"] for it in cup.view["fixtures"][-3:-1]] == [["Ann", None], ["Bea", None]]
    cup.organise("withdraw", player="Di")
    for winner, loser in (("Gus", "Ed"), ("Gus", "Flo"), ("Flo", "Ed")):
        cup.beats(winner, loser)
    assert cup.table(group=1) == ["Gus", "Di", "Flo", "Ed"]
    assert [it["sides"] for it in cup.view["fixtures"][-3:-1]] == [["Ann", "Flo"], ["Bea", "Gus"]]


def test_doubles_are_sides_of_two(store):
    cup = Club(
        store, knockout={"entrants": [["Ann", "Amy"], ["Bea", "Bo"]]}, game={"format": "doubles"}
    )
    cup.organise("replace", player="Amy", **{"with": ["Ann", "Ada"]})
    cup.send("r1-1", result("6-4 4-6 [10-8]"), side1="Ada / Ann")
    assert cup.view["winner"] == "Ann / Ada"


def a_drawn_yahtzee():
    boxes = "ones twos threes fours fives sixes three_of_a_kind four_of_a_kind full_house"
    boxes += " small_straight large_straight yahtzee chance"
    return [command for box in boxes.split() for command in turn("12346", box) * 2]


def test_a_draw_at_yahtzee_counts_in_a_table_and_is_a_conflict_in_a_knockout(store):
    plan = {"kind": "yahtzee", "game": {"dice": "manual"}}
    league = Club(store, "League", groups=BOXES, points={"win": 3, "draw": 1}, **plan)
    league.send("1v2", a_drawn_yahtzee())
    assert league.table("draws", "points", "total")[:2] == [
        (n, 1, 1, [62, 62]) for n in ("Ann", "Bea")
    ]
    cup = Club(store, knockout=FOUR, **plan)
    cup.send("r1-1", a_drawn_yahtzee())
    assert [conflict["reason"] for conflict in cup.view["conflicts"]] == ["no_winner"]
    cup.organise("walkover", fixture="r1-1", winner="Bea")
    assert (cup.view["conflicts"], cup.view["fixtures"][2]["sides"]) == ([], ["Bea", None])


@pytest.mark.parametrize("counts_from_the_start", [True, False])
def test_a_plugins_game_takes_part_through_its_standing(store, counts_from_the_start):
    store = store.with_plugins(legs=legs.plugin(counts_from_the_start))
    points = {"win": 2, "by_score": {"2-1": [2, 1]}}
    club = Club(
        store, kind="legs", groups=BOXES, points=points, order=["points", "legs_difference"]
    )
    club.send("1v2", [{"type": "leg", "winner": side} for side in (2, 1, 2)])
    assert club.table("points", "legs")[:2] == [("Bea", 2, [2, 1]), ("Ann", 1, [1, 2])]
    with refused("sides_reversed"):
        club.send("2v3", {"type": "leg", "winner": 1}, side1="Cy")


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"kind": "poker"}, "not_two_sided"),
        ({"kind": "chess"}, "unknown_kind"),
        ({"game": {"format": "best-of-4"}}, "not_a_format"),
        ({"game": {"players": ["A", "B"]}}, "bad_plan"),
        ({"kind": "yahtzee", "knockout": {"entrants": [["A", "B"], ["C", "D"]]}}, "invalid_field"),
        ({"knockout": {"entrants": names(1_025)}}, "too_many_entrants"),
    ],
)
def test_a_competition_whose_games_could_not_be_played_is_refused(store, plan, code):
    with refused(code):
        Club(store, **{"knockout": FOUR} | plan)


@only_on_redis
def test_the_largest_knockout_of_the_longest_names_is_stored_and_verifies(store):
    cup = Club(store, knockout={"entrants": [name.ljust(100, "é") for name in names(1_024)]})
    cup.send("r1-512", result("6-0 6-0"))
    assert cup.statuses().count("open") == 511
    assert verify_file(io.BytesIO(b"".join(export(store.events)))).ok


@only_on_redis
def test_a_fixture_is_played_through_the_queue_in_order(store, queue):
    cup, job = Club(store, knockout=FOUR), "scorelog.workers.jobs.play_fixture"
    for fixture in ("r1-1", "r1-2", "r2-1", "r2-1"):
        last = queue.enqueue(job, cup.id, fixture, result("4-6 4-6"), date="2026-05-02")
    store.work(queues.COMMANDS)
    assert (cup.view["winner"], last.get_meta()["problem"]["code"]) == ("Di", "fixture_has_a_game")


def receipt_of(club, leaving_out=0):
    now = club.competitions.read(club.id)
    games = sorted(map(str, now.situation.results))[leaving_out:]
    return b"".join(receipt(club.store.events, now.at.stream, None, games))


def test_a_receipt_works_out_to_the_same_tables_and_a_restore_brings_them_back(new_store):
    cup = Club(new_store(), groups=BOXES, knockout={"qualify": 1}, points=CLUB_POINTS)
    cup.send("1v2", [result("6-0 6-0"), VOID])
    for winner, loser in (("Bea", "Ann"), ("Ed", "Di")):
        cup.beats(winner, loser, "6-4 3-6 7-5")
    cup.send("2v3", [])
    cup.organise("close")
    cup.beats("Ed", "Bea")
    verdict = verify_file(io.BytesIO(receipt_of(cup)))
    assert verdict.competition.model_dump(mode="json") == cup.view
    assert verdict.proves.startswith("Cup: won by Ed (competition cup, version 2, hash ")
    assert not verify_file(io.BytesIO(receipt_of(cup).replace(b"5-7", b"6-7"))).ok

    elsewhere = new_store()
    restore(elsewhere.events, io.BytesIO(b"".join(export(cup.store.events))))
    assert elsewhere.backend.competitions.read(cup.id).view == verdict.competition
    elsewhere.settle()
    assert elsewhere.run({"type": "replay"})["changed"] == 0
    assert elsewhere.run({"type": "verify"})["ok"]


def test_a_receipt_with_another_competitions_game_does_not_verify(store):
    one, other = (Club(store, name, knockout=FOUR) for name in "AB")
    lines = receipt(store.events, f"competition:{one.id}", None, [other.beats("Ann", "Bea")["id"]])
    assert "is no game of the competition" in verify_file(io.BytesIO(b"".join(lines))).problems[0]


def outcome(view):
    fixtures = [(it["id"], it["sides"], it["status"], it["score"]) for it in view["fixtures"]]
    return fixtures, view["groups"], view["winner"], view["conflicts"]


def true_result(sides):
    """A result that depends only on who plays."""
    scores = ["6-4 6-4", "6-0 3-6 7-5", "4-6 6-7(3)", "6-1 2-6 0-6"]
    return result(Random(" ".join(sides)).choice(scores))


def finish(club):
    """Void what conflicts and mend what is wrong, until every fixture has its true result."""
    while True:
        view = club.view
        wrong = [conflict["game"] for conflict in view["conflicts"]] or [
            it["game"]
            for it in view["fixtures"]
            if it["game"] and it["score"] != true_result(it["sides"])["score"]
        ]
        for game in wrong:
            club.store.submit(game, VOID)
        for fixture in view["fixtures"] if not wrong else ():
            if fixture["status"] == "open":
                club.send(fixture["id"], true_result(fixture["sides"]))
        if view["finished"] and not wrong:
            return outcome(view)


@only_on_redis
@pytest.mark.parametrize("shape", ["knockout", "league", "both"])
def test_any_order_of_results_and_slips_ends_as_the_results_entered_cleanly(store, shape):
    for size in (2, 3, 5, 8, 11, 23, 64) if shape == "knockout" else (2, 3, 7, 12, 64):
        random, everybody, count = Random(size), names(size), max(1, size // 4)
        groups = {"groups": {f"G{n}": everybody[n::count] for n in range(count)}}
        draw = [*everybody, *[None] * (2 ** (size - 1).bit_length() - size)]
        plan = {
            "knockout": {"knockout": {"draw": random.sample(draw, len(draw))}},
            "league": groups | {"points": CLUB_POINTS},
            "both": groups | {"knockout": {"qualify": 2}},
        }[shape]
        clean, slipping = (Club(store, f"{name} {size}", **plan) for name in ("Clean", "Slips"))
        for _ in range(min(6 * size, 120)):
            fixtures = [it for it in slipping.view["fixtures"] if all(it["sides"]) or it["game"]]
            slip = result(random.choice(["6-2 6-2", "2-6 2-6"]))
            fixture = random.choice(fixtures)
            right = true_result(map(str, fixture["sides"]))
            with suppress(Refused):
                slipping.send(
                    fixture["id"], random.choice([right, right, slip, UNDO, VOID, [UNDO, slip]])
                )
        assert finish(slipping) == finish(clean)
        assert (
            Competitions(store.backend).read(slipping.id).view
            == slipping.competitions.read(slipping.id).view
        )


def test_a_renamed_player_is_the_same_entrant_under_every_name(boxes, store):
    store.send(
        requests.to_change(
            store.register("Ann"), ChangePlayer(changes={"name": "Ann Lee"}), {}, None
        )
    )
    for command in (
        {"type": "enter", "player": "Ann Lee"},
        {"type": "replace", "player": "Cy", "with": "Ann Lee"},
    ):
        with refused("entered_twice"):
            boxes.organise(**command)
    boxes.organise("withdraw", player="Ann Lee")
    boxes.organise("enter", player="ann lee")
    boxes.send("1v2", result("6-0 6-0"), side1="Bea", side2="Ann")
    assert boxes.table("played") == [("Bea", 1), ("Ann Lee", 1), ("Cy", 0)]


def test_two_entrants_who_are_merged_are_warned_of(boxes, store):
    store.send(requests.to_change(store.register("Ann"), MergePlayer(other="Di"), {}, None))
    assert boxes.view["warnings"][0].startswith("Ann is entered twice.")


def test_what_somebody_had_before_they_were_replaced_stays_theirs(boxes, store):
    store.submit(boxes.beats("Di", "Ed")["id"], VOID)
    boxes.organise("withdraw", player="Flo")
    boxes.organise("replace", player="Di", **{"with": "Hal"})
    boxes.send(boxes.fixture("Hal", "Ed")["id"], result("6-1 6-2"), side1="Ed", side2="Di")
    played = dict(boxes.table("played", group=1))
    assert (played["Di"], played["Hal"], boxes.fixture("Di", "Ed")["winner"]) == (2, 0, "Ed")


def test_a_game_that_is_renamed_to_another_entrant_is_a_conflict(boxes, store):
    game = boxes.beats("Ann", "Bea")["id"]
    store.submit(game, rename("Ann", "Ann Lee"))
    assert boxes.view["conflicts"] == []
    store.submit(game, rename("Bea", "Cy"))
    assert [conflict["reason"] for conflict in boxes.view["conflicts"]] == ["other_names"]


def test_a_lucky_loser_stands_in_once_they_are_out(store):
    cup = Club(store, knockout=FOUR)
    with refused("not_out_yet"):
        cup.organise("replace", player="Ann", **{"with": "Bea"})
    cup.beats("Ann", "Bea")
    cup.organise("replace", player="Ann", **{"with": "Bea"})
    cup.beats("Cy", "Di")
    cup.beats("Bea", "Cy")
    assert (cup.view["winner"], cup.view["fixtures"][0]["winner"]) == ("Bea", "Ann")
    assert verify_file(io.BytesIO(receipt_of(cup))).ok


def test_a_refusal_quotes_the_score_as_it_was_given(boxes):
    with pytest.raises(ScorelogError, match="At 6-4 nobody has won"):
        boxes.beats("Bea", "Ann", "6-4")


def test_changed_rules_hold_for_the_whole_table_and_for_the_games_to_come(boxes):
    boxes.beats("Bea", "Ann", "6-4 3-6 7-5")
    with pytest.raises(ScorelogError, match="10-7"):
        boxes.beats("Ann", "Cy", "6-4 3-6 10-7")
    boxes.organise("rules", game={"format": "best-of-3-tb10"}, points={"win": 2, "loss": 1})
    boxes.beats("Ann", "Cy", "6-4 3-6 10-7")
    assert boxes.table("points") == [("Ann", 3), ("Bea", 2), ("Cy", 1)]
    assert boxes.view["order"] == ["points", "meeting", "sets"]
    with refused("unknown_tie_break"):
        boxes.organise("rules", order=["aces"])
    with pytest.raises(ScorelogError, match="No game of tennis can be opened"):
        boxes.organise("rules", game={"format": "best-of-4"})
    boxes.organise("undo")
    assert boxes.table("points") == [("Ann", 4), ("Bea", 3), ("Cy", 1)]
