"""The built-in projections across games, and the way to test one with no server."""

from dataclasses import replace

import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.players import Player
from scorelog.domain.testing import project
from scorelog.domain.yahtzee.card import BOXES
from scorelog.plugins.records.careers import CAREERS
from scorelog.plugins.records.head_to_head import HEAD_TO_HEAD
from tests.support.coin import SIXES
from tests.support.stories import (
    SIX_ALL,
    UNDO,
    doubles,
    games,
    given,
    match,
    point,
    points,
    real_dice,
    roll,
    turn,
)

BEA_RETIRES = {"type": "retire", "side": 2}


def row(kind, opponent, wins, losses):
    return {"kind": kind, "opponent": opponent, "wins": wins, "losses": losses}


def some(figures, *names):
    return [figures[name] for name in names]


def yahtzee(**dice):
    """Each player throws the same dice in every turn."""
    turns = [turn(thrown, box) for box in BOXES for thrown in dice.values()]
    return given(real_dice(players=list(dice)), *turns)


def showdown(*seats):
    return {"type": "showdown", "board": "2c 7d 9h Js 3s", "seats": list(seats)}


def test_a_tennis_career_sums_matches_sets_tiebreaks_and_points():
    three_sets = given(match(), SIX_ALL, points("1" * 7), games("2" * 6), games("1" * 6))
    cut_short = given(match(players=["Bea", "Ann"]), point(1, "ace"), BEA_RETIRES)
    careers = project(CAREERS, three_sets, cut_short)
    ann, bea = careers["Ann"]["tennis"], careers["Bea"]["tennis"]
    names = ("matches", "wins", "losses", "sets", "tiebreaks", "aces", "points_won", "longest_run")
    assert some(ann, *names) == [2, 1, 1, [2, 1], [1, 0], 0, 55, 24]
    assert some(bea, *names) == [2, 1, 1, [1, 2], [0, 1], 1, 49, 24]
    assert some(ann, "serve_points", "serve_points_won") == [51, 39]
    assert some(bea, "return_points", "return_points_won") == [51, 12]


def test_a_single_game_is_a_match_with_no_set():
    career = project(CAREERS, given(match("GAME"), points("1111")))["Ann"]["tennis"]
    assert some(career, "matches", "sets") == [1, [0, 0]]


@pytest.mark.parametrize("projection", [CAREERS, HEAD_TO_HEAD], ids=lambda p: p.name)
@pytest.mark.parametrize(
    "commands",
    [[{"type": "walkover", "side": 2}], [{"type": "abandon"}], [point(1)], [BEA_RETIRES, UNDO]],
    ids=["walkover", "abandoned", "in play", "result undone"],
)
def test_a_match_that_nobody_won_by_playing_does_not_count(projection, commands):
    assert project(projection, given(match(), *commands)) == {}


ALONE = {"wins": 0, "losses": 0, "ties": 0}


def test_a_yahtzee_career_has_games_average_and_best():
    stories = yahtzee(Ann="12345"), yahtzee(Ann="66655"), given(real_dice(), {"type": "give_up"})
    assert project(CAREERS, *stories) == {
        "Ann": {"yahtzee": {"games": 2, "points": 209, "best": 109, "average": 104.5} | ALONE}
    }


def test_a_poker_career_has_hands_and_net_chips():
    ann, bea = (
        {"name": "Ann", "cards": "AsAh", "bet": 50},
        {"name": "Bea", "cards": "KsKh", "bet": 50},
    )
    cy = {"name": "Cy", "bet": 10, "folded": True}
    table = given({"kind": "poker", "rules": "holdem"}, showdown(ann, bea, cy), showdown(ann, bea))
    assert {name: career["poker"] for name, career in project(CAREERS, table).items()} == {
        "Ann": {"hands": 2, "net_chips": 110},
        "Bea": {"hands": 2, "net_chips": -100},
        "Cy": {"hands": 1, "net_chips": -10},
    }


def test_head_to_head_counts_each_opponent_in_each_kind_of_game():
    stories = [
        given(match(), BEA_RETIRES),
        given(doubles(), {"type": "default", "side": 1}),
        yahtzee(Ann="66655", Bea="12345", Cy="66655"),
    ]
    assert project(HEAD_TO_HEAD, *stories)["Ann"] == [
        row("tennis", "Bea", 1, 1),
        row("yahtzee", "Bea", 1, 0),
        row("tennis", "Bo", 0, 1),
    ]


@pytest.mark.parametrize("projection", [CAREERS, HEAD_TO_HEAD], ids=lambda p: p.name)
def test_a_registered_player_is_found_by_name_and_by_id(projection):
    ann = Player(name="Ann", id="p-0123456789abcdef")
    found = project(projection, given(match(players=[ann.id, "Bea"]), BEA_RETIRES, players=[ann]))
    assert found["Ann"] == found[ann.id]


def test_an_undo_takes_its_part_away_and_other_kinds_are_not_read():
    shaker = given({"kind": "dice"}, roll("66612"), roll("61234"))
    assert project(SIXES, shaker, given(match())) == {"all": 4}
    assert project(SIXES, shaker.when(UNDO)) == {"all": 3}


def test_parts_are_folded_by_date_and_then_as_the_games_were_opened():
    titles = replace(
        SIXES, kinds=["tennis"], contribute=lambda game: {"all": game.view.title}, initial=""
    )
    dates = {"d": None, "b": "2024-05-02", "a": "2024-05-01", "c": "2024-05-02"}
    stories = [given(match(title=title, date=date)) for title, date in dates.items()]
    assert project(titles, *stories) == {"all": "abcd"}


@pytest.mark.parametrize(
    ("change", "because"),
    [
        ({"contribute": lambda game: [1]}, "contribute .* not a dict"),
        ({"contribute": lambda game: {6: 1}}, "a key is text"),
        ({"contribute": lambda game: {"": 1}}, "a key is text"),
        ({"contribute": lambda game: {"\ud800": 1}}, "a key is text"),
        ({"contribute": lambda game: {"all": {1, 2}}}, "contribute .* set is not JSON"),
        ({"evolve": lambda total, part: float("nan")}, "evolve .* float"),
        ({"evolve": lambda total, part: [{6: part}]}, "keys of a dict must be text, not 6"),
        ({"evolve": lambda total, part: "x" * 10**7}, "over 8,388,608 bytes"),
        ({"view": lambda total: object()}, "view gave"),
        ({"initial": b""}, "initial gave"),
    ],
)
def test_what_cannot_be_stored_fails_a_test_as_it_would_stall_a_service(change, because):
    with pytest.raises(Malformed, match=because):
        project(replace(SIXES, **change), given({"kind": "dice"}))


@pytest.mark.parametrize(
    "wrong",
    [
        lambda story: story.then(call="Deuce"),
        lambda story: story.refuses(point(1), "match_over"),
        lambda story: story.refuses({"type": "resume"}, "match_over"),
    ],
    ids=["another view", "accepted", "another refusal"],
)
def test_a_story_fails_when_it_is_not_so(wrong):
    with pytest.raises(AssertionError):
        wrong(given(match()))


def test_a_story_goes_on_unchanged_after_a_refused_list():
    story = given(match()).refuses([point(1), {"type": "resume"}], "not_suspended")
    story.when(point(2)).then(call="Love-Fifteen")
