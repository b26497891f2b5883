import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.tennis.formats import NAMED_FORMATS, parse_format
from tests.support.stories import SIX_ALL, UNDO, games, given, match, point, points


@pytest.mark.parametrize(
    ("played", "shown", "call"),
    [
        ("", ["0", "0"], "Love-All"),
        ("1", ["15", "0"], "Fifteen-Love"),
        ("12", ["15", "15"], "Fifteen-All"),
        ("122", ["15", "30"], "Fifteen-Thirty"),
        ("1112", ["40", "15"], "Forty-Fifteen"),
        ("121212", ["40", "40"], "Deuce"),
        ("1212122", ["40", "AD"], "Advantage Bea"),
        ("12121221", ["40", "40"], "Deuce"),
        ("121212211", ["AD", "40"], "Advantage Ann"),
    ],
)
def test_a_game_is_readable_after_every_point(played, shown, call):
    given(match("GAME"), points(played)).then(points=shown, call=call, winner=None)


def test_the_servers_points_are_called_first():
    given(match(first_server=2), points("1")).then(points=["15", "0"], call="Love-Fifteen")


@pytest.mark.parametrize(("played", "winner"), [("1111", 1), ("12121222", 2)])
def test_a_game_is_won_by_two_clear_points_and_then_takes_no_more(played, winner):
    story = given(match("GAME"), points(played)).then(winner=winner, status="completed")
    story.refuses(point(1), because="The match is over")


def test_a_no_ad_game_is_decided_by_the_seventh_point():
    story = given(match("doubles"), points("121212")).then(court="choice")
    story.when(point(2)).then(games=[0, 1])


@pytest.mark.parametrize(
    ("format", "played", "score", "winner"),
    [
        ("SET3-S:6/TB7", games("12" * 5 + "1"), "6-5", None),
        ("SET3-S:6/TB7", games("12" * 5 + "11" + "1" * 6), "7-5 6-0", 1),
        ("SET3-S:6/TB7", SIX_ALL + points("12" * 8 + "22"), "6-7(8)", None),
        ("SET3-S:6/TB7-F:6", games("1" * 6 + "2" * 6 + "12" * 7 + "22"), "6-0 0-6 7-9", 2),
        ("doubles", games("1" * 6 + "2" * 6) + points("12" * 4), "6-0 0-6 [4-4]", None),
        ("doubles", games("1" * 6 + "2" * 6) + points("2222" + "1" * 10), "6-0 0-6 [10-4]", 1),
        ("SET1-S:6/TB7-F:6/TB7@12", games("12" * 12) + points("1" * 7), "13-12(0)", 1),
        ("grand-slam-3", games("1" * 6 + "2" * 6) + SIX_ALL + points("1" * 9), "6-0 0-6 6-6", None),
        ("fast4", games("121212") + points("12" * 4 + "1"), "4-3(4)", None),
        ("fast4", games("121211"), "4-2", None),
        ("SET5-S:6/TB7", games("1" * 12), "6-0 6-0", None),
    ],
)
def test_sets_follow_the_format(format, played, score, winner):
    given(match(format), played).then(score=score, winner=winner)


def test_a_final_set_can_run_to_seventy_sixty_eight():
    story = given(match("SET1-S:6", serve_chances=[0.8, 0.8]), games("12" * 68))
    assert story.view["win_probability"] == pytest.approx(0.5)
    story.when(games("11")).then(score="70-68", winner=1)


@pytest.mark.parametrize("first", [1, 2])
@pytest.mark.parametrize(("format", "before"), [("best-of-3", SIX_ALL), ("match-tiebreak", [])])
def test_a_tiebreak_is_served_one_then_two_each(format, before, first):
    story = given(match(format, first_server=first), before)
    servers = []
    for winner in "12" * 7:
        servers.append("A" if story.view["server"] == first else "B")
        story.when(points(winner))
    assert "".join(servers) == "ABBAABBAABBAAB"


@pytest.mark.parametrize("tiebreak", ["1" * 7, "2" + "1" * 7, "22" + "1" * 7, "222" + "1" * 7])
def test_whoever_opened_a_tiebreak_receives_first_in_the_next_set(tiebreak):
    given(match(), SIX_ALL, points(tiebreak)).then(games=[0, 0], server=2)


@pytest.mark.parametrize("first", [1, 2])
def test_undoing_a_tiebreaks_first_point_gives_the_serve_back(first):
    story = given(match(first_server=first), SIX_ALL, point(1)).then(server=3 - first)
    story.when(UNDO).then(points=["0", "0"], server=first, tiebreak=True)


def test_no_ad_games_do_not_make_a_tiebreak_sudden_death():
    story = given(match("SET3-S:6NOAD/TB7"), SIX_ALL, points("12" * 6 + "1"))
    story.then(points=["7", "6"], games=[6, 6], call="7-6 Ann").when(point(1)).then(score="7-6(6)")


@pytest.mark.parametrize("played", [games("1"), games("1" * 6), games("1" * 12)])
def test_undo_crosses_the_end_of_a_game_a_set_and_the_match(played):
    assert given(match(), played, UNDO).view == given(match(), played[:-1]).view


def test_undo_goes_back_a_command_at_a_time_as_far_as_the_opening():
    story = given(match(), points("12"), UNDO, point(1), UNDO, UNDO).then(points=["0", "0"])
    story.refuses(UNDO, because="nothing to undo")


@pytest.mark.parametrize(("name", "code"), NAMED_FORMATS.items())
def test_a_plain_name_stands_for_its_code(name, code):
    given(match(name)).then(format=code)


@pytest.mark.parametrize(
    ("code", "because"),
    [
        ("wimbledon", "not a tennis format.*best-of-3"),
        ("SET2-S:6/TB7", "odd number"),
        ("SET3-S:6/XB7", "not a set format"),
        ("SET3-S:0/TB7", "not a set format"),
        ("SET3-S:6/TB7@3", "could pass its tiebreak"),
        ("SET3-S:99", "at most 50"),
    ],
)
def test_a_bad_format_is_refused_with_the_cause(code, because):
    with pytest.raises(Malformed, match=because):
        parse_format(code)


@pytest.mark.parametrize(
    ("command", "because"),
    [
        ({"type": "point", "winner": 3}, "winner: .* 2, not 3"),
        ({"type": "point", "winner": True}, "winner: .*integer"),
        ({"type": "point"}, "winner: Field required"),
        ({"type": "point", "winner": 1, "hw": "ace"}, "hw: There is no such field"),
        ({"type": "roll"}, '"roll" is not a tennis command. Choose from: point'),
    ],
)
def test_a_bad_command_is_refused_with_the_cause(command, because):
    given(match()).refuses(command, because)
