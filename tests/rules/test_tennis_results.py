"""Results with no points, and corrected scores."""

import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.rounds import round_named
from tests.support.stories import SIX_ALL, UNDO, games, given, match, point, points, result
from tests.support.strategies import FORMATS


def correct(score=None, *shown):
    return {"type": "correct", "score": score} | ({"points": shown} if shown else {})


@pytest.mark.parametrize(
    ("format", "written", "score", "winner"),
    [
        ("best-of-3", "6-4, 3-6,7-5", "6-4 3-6 7-5", 1),
        ("best-of-3", "7-6(5) 7-6 (7-5)", "7-6(5) 7-6(5)", 1),
        ("best-of-3", "6/7(5-7) 67(10)", "6-7(5) 6-7(10)", 2),
        ("best-of-3", "76(5) 46 7/6", "7-6(5) 4-6 7-6", 1),
        ("best-of-3", "6 \u2013 4; 6:0.", "6-4 6-0", 1),
        *(
            ("doubles", f"6-4 3-6 {end}", "6-4 3-6 [8-10]", 2)
            for end in ("[8-10]", "8-10", "(8-10)")
        ),
        ("doubles", "6-4 6-7(2) 1-0(8)", "6-4 6-7(2) [10-8]", 1),
        ("doubles", "6-4 3-6 [1-0]", "6-4 3-6 [1-0]", 1),
        ("fast4", "4-3(4) 4-1", "4-3(4) 4-1", 1),
        ("SET5-S:6/TB7-F:6", "6-4 3-6 6-7(7) 7-6(3) 70-68", "6-4 3-6 6-7(7) 7-6(3) 70-68", 1),
    ],
)
def test_a_score_is_read_as_people_write_it(format, written, score, winner):
    given(match(format), result(written)).then(score=score, winner=winner, status="completed")


@pytest.mark.parametrize(
    ("command", "score", "status", "winner"),
    [
        (result("6-4 2-1 ret.", retired=1), "6-4 2-1", "retired", 2),
        (result("6-4 2-1", retired=2), "6-4 2-1", "retired", 1),
        (result("7-6(7) (DEF)", winner=1), "7-6(7)", "defaulted", 1),
        (result("W/O", retired=2), "0-0", "walkover", 1),
        (result("3-3 ABD"), "3-3", "abandoned", None),
    ],
)
def test_a_result_may_be_cut_short(command, score, status, winner):
    given(match(), command).then(score=score, status=status, winner=winner)


@pytest.mark.parametrize(
    ("command", "because"),
    [
        (result("8-6 6-0"), "a tiebreak ends it at 6 all.$"),
        (result("8-6(5) 6-0"), "a tiebreak ends it at 6 all"),
        (result("7-3 6-0"), "it was over at 6-3"),
        (result("7-6(9-5) 6-0"), "ends at 7 points, with a lead of two"),
        (result("6-4(5) 6-0"), "no tiebreak has been won"),
        (result("6-4 6-4 3-6"), "the match is over"),
        (result("5-4 6-4"), "that set is not finished"),
        (result("6-4 3-6"), "match_undecided"),
        (result(""), "has no score"),
        (result("6-4 3-6 [10-8]"), "not_a_set_score"),
        (result("6-4 3-6 10-8"), "in the format best-of-3-tb10"),
        (result("6-4 abd", retired=2), "Nobody retires"),
        (result("six love"), "not_a_set_score"),
        (result("4-6 4-6", winner=1), "wrong_winner"),
        (result("6-4 2-1 ret."), "who_retired"),
        (result("6-4 6-4 ret.", retired=2), "cannot have been cut short"),
        (result("1-0 w/o", retired=2), "play_has_begun"),
    ],
)
def test_an_impossible_result_is_refused_with_its_cause(command, because):
    given(match()).refuses(command, because)


@pytest.mark.parametrize("format", FORMATS[1:])
def test_the_example_in_a_refusal_is_not_refused_in_turn(format):
    with pytest.raises(Malformed) as refused:
        given(match(format), correct("junk"))
    assert len(given(match(format), correct(refused.value.params["example"])).view["sets"]) == 1


def test_a_match_tiebreak_of_unknown_points_ends_one_that_stood_at_one_love():
    story = given(match("match-tiebreak"), point(1), result("[1-0]"))
    story.then(sets=[{"games": [1, 0], "tiebreak": [1, 0]}], winner=1)


def test_nobody_has_a_result_against_themselves():
    given(match(players=["Ann", "ann"])).refuses(result("6-0 6-0"), "on both sides")


def test_a_result_invents_no_point():
    story = given(match(), result("7-6 6-0")).then(
        sets=[{"games": g, "tiebreak": None} for g in ([7, 6], [6, 0])]
    )
    stats = story.view["stats"]
    assert (stats["sets"], stats["unrecorded"]) == ([], list(stats["match"][0]))


def test_a_result_goes_on_from_where_scoring_stopped():
    story = given(match(), SIX_ALL, points("12111111"), games("22"), point(1))
    for contradiction in ("6-4 6-3", "7-6(3) 6-3", "7-6 6-1"):
        story.refuses(result(contradiction), "result_contradicts_play")
    story.when(result("7-6 6-2")).then(score="7-6(1) 6-2", winner=1)
    assert [one["points_won"] for one, _ in story.view["stats"]["sets"]] == [31, 1]
    story.when(UNDO, result("ret.", retired=1)).then(
        score="7-6(1) 0-2", points=["15", "0"], winner=2
    )


def test_a_correction_sets_the_score_and_keeps_the_server_and_the_statistics():
    story = given(match(), games("111"), point(2))
    before = story.view["stats"]["match"]
    story.when(correct("2-1", "0", "15")).then(score="2-1", points=["0", "15"], server=2)
    story.when(correct(None, "30", "15")).then(score="2-1", points=["30", "15"])
    story.when(correct("6-4 5-0"), points("1111")).then(winner=1, score="6-4 6-0")
    assert story.view["stats"]["match"][0]["points_won"] == before[0]["points_won"] + 4
    story.refuses(correct("1-0"), "match_over")


def test_a_correction_back_into_an_earlier_set_loses_no_point():
    story = given(match(), games("1" * 7), correct("5-2"))
    assert [one["points_won"] for one, _ in story.view["stats"]["sets"]] == [28]
    story.refuses(correct("6-0 6-0"), "score_ends_match").refuses(correct(), "nothing_to_change")


def test_statistics_say_what_was_not_recorded():
    story = given(match(), point(1), point(2, "double_fault"))
    assert {"aces", "first_serve_points"} < {*story.view["stats"]["unrecorded"]}
    story.when({"type": "fault"}, point(1, "ace"))
    assert story.view["stats"]["unrecorded"] == ["winners", "forced_errors", "unforced_errors"]


def test_rounds_are_played_in_order_however_they_are_named():
    names = [(None, "RR", "Round Robin"), ("Q2",), ("R1", "1st Round", "First round"), ("Week 12",)]
    names += [
        ("R128",),
        ("R16", "Last 16"),
        ("QF", "Quarter-finals"),
        ("SF",),
        ("BR",),
        ("F", "The Final"),
    ]
    orders = [{round_named(name).order for name in same} for same in names]
    assert [len(order) for order in orders] == [1] * len(names)
    assert sorted({min(order) for order in orders}) == [min(order) for order in orders]


def test_a_correction_that_gives_a_tiebreaks_points_twice_must_agree():
    story = given(match("SET3-S:6/TB7-F:TB10"))
    correction = {"type": "correct", "score": "6-4 4-6 [6-5]"}
    with pytest.raises(Malformed, match="has 6-5 in its tiebreak, but the points are 7-6"):
        story.when(correction | {"points": ["7", "6"]})
    story.when(correction | {"points": ["6", "5"]}).then(score="6-4 4-6 [6-5]")


def amend(**details):
    return {"type": "amend", **details}


def test_an_amendment_changes_what_is_given_and_undo_takes_it_back():
    story = given(match() | {"round": "SF", "group": "A", "title": "Derby"}, result("6-4 6-4"))
    story.when(amend(date="2026-05-02", round="F", group=None))
    story.then(date="2026-05-02", round="F", group=None, title="Derby", score="6-4 6-4", winner=1)
    story.refuses(amend(), "nothing_to_change")
    story.when(UNDO).then(date=None, round="SF", group="A", winner=1)


def test_a_format_is_amended_where_the_score_fits_it():
    story = given(match("best-of-3"), games("111111222222"), amend(format="best-of-3-tb10"))
    story.when(*[point(1)] * 10).then(score="6-0 0-6 [10-0]", winner=1)
    story.refuses(amend(format="best-of-3"), "format_does_not_fit")
    given(match("best-of-3"), result("6-4 6-4")).refuses(
        amend(format="best-of-5"), "format_does_not_fit"
    )


def test_a_finished_match_takes_a_new_result_in_one_step_and_keeps_its_points():
    story = given(match("one-set"), games("111111"))
    played = story.view["stats"]["match"]
    story.when(result("4-6")).then(score="4-6", winner=2, status="completed")
    assert story.view["stats"]["match"] == played
    story.when(result("6-4 3-6 10-7", format="best-of-3-tb10"))
    story.then(score="6-4 3-6 [10-7]", format="SET3-S:6/TB7-F:TB10")
    events = len(story.facts)
    assert len(story.when(result("6-4 3-6 [10-7]")).facts) == events
    story.when(UNDO, UNDO).then(score="6-0", winner=1, format="SET1-S:6/TB7")
