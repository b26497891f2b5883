"""Void and rename, which every game has."""

import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.players import Player, require_no_mistyped_id
from scorelog.domain.tennis.series import momentum
from scorelog.domain.testing import project
from scorelog.plugins.records.careers import CAREERS
from tests.support.stories import UNDO, VOID, given, match, point, points, rename, result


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
