"""Void and rename, which every game has."""

import pytest

from scorelog.domain.corrections import players_in
from scorelog.domain.errors import Malformed
from scorelog.domain.history import still_standing
from scorelog.domain.players import Player, require_no_mistyped_id, warnings_about_namesakes
from scorelog.domain.retracing import Retrace
from scorelog.domain.tennis.series import momentum
from scorelog.domain.testing import project
from scorelog.plugins.records.careers import CAREERS
from tests.support.stories import (
    UNDO,
    VOID,
    doubles,
    games,
    given,
    match,
    point,
    points,
    real_dice,
    rename,
    result,
)


def test_a_voided_game_counts_nowhere_takes_nothing_and_can_be_brought_back():
    story = given(match(), result("6-0 6-0"), VOID).then(winner=1)
    assert project(CAREERS, story) == {}
    story.refuses(point(1), "game_void").refuses(VOID, "game_void")
    assert list(project(CAREERS, story.when(UNDO))) == ["Ann", "Bea"]


def test_a_game_that_cannot_be_undone_can_still_be_voided_and_renamed():
    story = given({"kind": "yahtzee", "players": ["Jonh"]}, {"type": "give_up"})
    story.when(VOID, UNDO, rename("jonh", "John")).then(players=["John"])
    story.when(UNDO).then(players=["Jonh"]).refuses(UNDO, "nothing_to_undo")


def test_renames_reach_back_through_the_points():
    story = given(
        match("GAME"),
        points("1111"),
        rename("Ann", "Amy"),
        rename("Bea", "Ann"),
        rename("Amy", "Cy"),
    )
    story.then(players=["Cy", "Ann"], call="Game Cy")
    assert momentum(story.facts).items[-1].call == "Game Cy"


def test_a_rename_names_one_player_and_makes_no_twins():
    given(match()).refuses(rename("Anne", "Amy"), "Choose from: Ann, Bea").refuses(
        rename("Ann", "BEA"), "player_repeated"
    )
    given(match(players=["Ann", "Ann"])).refuses(rename("Ann", "Amy"), "name_is_shared")
    given({"kind": "dice"}).refuses(rename("Ann", "Amy"), "not_in_game")


def test_a_rename_joins_two_totals_at_a_table():
    def showdown(name):
        seats = [
            {"name": name, "cards": "AsAh", "bet": 5},
            {"name": "Bea", "cards": "KsKh", "bet": 5},
        ]
        return {"type": "showdown", "board": "2c 7d 9h Js 3s", "seats": seats}

    table = given({"kind": "poker", "rules": "holdem"}, showdown("John"), showdown("Jonh"))
    table.when(rename("Jonh", "john"), showdown("John")).then(totals={"John": 15, "Bea": -15})
    assert project(CAREERS, table)["John"]["poker"] == {"hands": 3, "net_chips": 15}
    table.when(UNDO, UNDO).then(totals={"John": 5, "Bea": -10, "Jonh": 5})


ID = "p-5f1c0e6b2a9d4c7e"


def test_a_name_can_become_a_registered_player():
    story = given(match(), rename("Ann", ID), players=[Player(name="Ann Lee", id=ID)])
    assert story.standing.players[0] == Player(name="Ann Lee", id=ID)


@pytest.mark.parametrize(
    "typed", [ID[:-1], ID + "0", ID.upper(), ID[2:], ID[:8], ID.replace("0", "o"), "p_" + ID[2:]]
)
def test_a_mistyped_id_is_not_a_name(typed):
    with pytest.raises(Malformed, match="mistyped id"):
        require_no_mistyped_id(typed)


@pytest.mark.parametrize(
    "name", ["P-Diddy", "p1", "Player 12", "Deadbeef", "P-Funk99", "Team 2024", "123456789012345"]
)
def test_an_odd_name_is_a_name(name):
    assert require_no_mistyped_id(name) == name


@pytest.mark.parametrize("opening", [match(), real_dice()])
def test_one_of_two_namesakes_is_renamed_by_their_place(opening):
    story = given(opening | {"players": ["Sam", "Sam"]})
    story.refuses(rename("Sam", "Samira") | {"which": 3}, "name_is_shared")
    story.when(rename("Sam", "Samira") | {"which": 2}).then(players=["Sam", "Samira"])
    story.when(rename("Sam", "Samuel")).then(players=["Samuel", "Samira"])
    opened = still_standing(story.facts)[0].event
    assert [player.name for player in players_in(opened)] == ["Samuel", "Samira"]
    retrace = Retrace(story.game)
    for fact in story.facts:
        retrace.take(fact)
    assert "Samira" in retrace.finish()


def test_a_name_in_two_places_is_warned_of_unless_ids_tell_them_apart():
    ann, twin = (Player(name="Ann", id=f"p-{digit * 16}") for digit in "01")
    assert warnings_about_namesakes([ann, twin, Player(name="Bea")]) == []
    [warning] = warnings_about_namesakes([ann, Player(name="ann")])
    assert '"ann" has two places' in warning


@pytest.mark.parametrize(
    ("score", "points", "served"),
    [
        ("2-1", ["A", "40"], [(2, 1), (1, 2), (2, 2), (1, 1)]),
        ("6-6", ["2", "1"], [(2, 1), (2, 1), (1, 2), (1, 2)]),
    ],
)
def test_the_order_of_serving_goes_on_from_the_server_of_a_correction(score, points, served):
    correction = {"type": "correct", "score": score, "points": points, "server": 2, "player": 1}
    story, servers = given(doubles(), games("11"), correction), []
    while len(servers) < 4:
        servers.append((story.view["server"], story.view["serving_player"]))
        games_before = story.view["games"]
        story.when(point(len(servers) % 2 + 1))
        while not story.view["tiebreak"] and story.view["games"] == games_before:
            story.when(point(len(servers) % 2 + 1))
    assert servers == served


def test_a_correction_with_no_server_keeps_the_side_that_serves():
    given(match(), games("11"), {"type": "correct", "score": "2-1"}).then(server=1)
    given(match()).refuses({"type": "correct", "score": "2-1", "player": 2}, "not_doubles")


def test_a_game_of_yahtzee_says_who_ended_it_early():
    story = given(real_dice(players=["Ann", "Bea"]), {"type": "give_up", "seat": 1})
    story.then(given_up=True, given_up_by=1).when(UNDO, {"type": "give_up"}).then(given_up_by=None)
