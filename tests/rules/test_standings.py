"""Group tables, knockout rounds and ratings."""

import pytest

from scorelog.domain.testing import project
from scorelog.plugins.records.ratings import RATINGS
from scorelog.plugins.records.standings import STANDINGS
from tests.support.stories import VOID, doubles, given, match, result


def played(line, format="best-of-3", **options):
    """`A B 6-0 6-0`, which A wins unless the score says otherwise."""
    one, two, score = line.split(" ", 2)
    cut_short = {"retired": 2} if score[-1].isalpha() else {}
    opening = match(format, players=[one, two], competition="Cup", **options)
    return given(opening, result(score, **cut_short))


def standings(*stories):
    return project(STANDINGS, *(played(s) if isinstance(s, str) else s for s in stories))["Cup"]


@pytest.mark.parametrize(
    ("lines", "order"),
    [
        (
            ["A B 6-0 6-0", "C A 7-6 7-6", "C B 0-6 0-6", "D C 0-6 0-6", "D A 0-6 0-6"],
            "C meeting, A meeting, B -, D -",
        ),
        (["A B 6-0 6-0", "C A 6-0 6-0"], "A played, C played, B -"),
        (["A B 6-0 0-6 6-0", "B C 6-0 6-0", "C A 6-0 6-0"], "B sets, C sets, A sets"),
        (["A B 6-0 6-0", "B C 6-4 6-4", "C A 6-2 6-2"], "A games, C games, B games"),
        (["A B 6-0 6-0", "B C 6-0 6-0", "C A 6-0 6-0"], "A level, B level, C level"),
        (
            [
                "A B 6-4 6-4",
                "B C 6-0 6-0",
                "C A 6-4 6-4",
                "A D 6-0 0-6 6-0",
                "B D 6-0 0-6 6-0",
                "C D 6-4 6-4",
            ],
            "C sets, A meeting, B meeting, D -",
        ),
        (["A B 6-4 6-4", "B A 6-0 6-0"], "B games, A games"),
    ],
)
def test_each_row_says_what_decided_its_tie(lines, order):
    [group] = standings(*lines)["groups"]
    assert ", ".join(f"{r['player']} {r['decided_by'] or '-'}" for r in group["rows"]) == order


@pytest.mark.parametrize(
    ("story", "sets", "games"),
    [
        (played("A B 0-6 1-5 ret"), [2, 0], [0, 0]),
        (played("A B w/o", "best-of-5"), [3, 0], [0, 0]),
        (played("A B 6-4 3-6 [10-8]", "doubles"), [2, 1], [10, 10]),
    ],
)
def test_a_retirement_is_straight_sets_and_a_match_tiebreak_one_game(story, sets, games):
    first, second = standings(story)["groups"][0]["rows"]
    assert [first[name] for name in ("played", "sets", "games")] == [1, sets, games]
    assert (second["sets"], second["games"]) == (sets[::-1], games[::-1])


def test_groups_are_named_or_linked_and_rounds_come_in_order():
    found = standings(
        played("A C 6-0 6-0", round="F"),
        *(
            "A B 6-0 6-0",
            "C D 6-0 6-0",
            "E b 6-0 6-0",
            played("X Y 6-0 6-0", group="Red"),
            "Z X 6-0 6-0",
        ),
        given(match(players=["A", "D"], competition="Cup", round="Semi-final")),
    )
    groups = {g["name"]: "".join(sorted(r["player"] for r in g["rows"])) for g in found["groups"]}
    assert groups == {"Red": "XYZ", "1": "ABE", "2": "CD"}
    rounds = [(r["round"], r["matches"][0]["winner"]) for r in found["knockout"]]
    assert rounds == [("Semi-final", None), ("F", "A")]


@pytest.mark.parametrize(("second", "groups"), [("A C 6-0 6-0", 0), ("B C 6-0 6-0", 1)])
def test_numbered_rounds_are_a_league_once_a_loser_plays_on(second, groups):
    found = standings(played("A B 6-0 6-0", round="Round 1"), played(second, round="Round 2"))
    assert (len(found["groups"]), len(found["knockout"])) == (groups, 2 - 2 * groups)


def test_a_first_win_moves_both_ratings_by_half_of_k():
    move = 250 / 5**0.4 / 2
    assert project(RATINGS, played("A B 6-0 ret"))["tennis"] == [
        {"player": "A", "rating": pytest.approx(1500 + move, abs=1e-3), "matches": 1},
        {"player": "B", "rating": pytest.approx(1500 - move, abs=1e-3), "matches": 1},
    ]


def test_ratings_go_by_date_and_round_and_leave_out_what_was_not_played():
    group = played("A B 6-0 6-0", date="2026-05-01", round="RR")
    final = played("B A 6-0 6-0", date="2026-05-01", round="F")
    later = played("C B 6-0 6-0", date="2026-05-02")
    others = [
        *(
            played("A C w/o"),
            played("A C 6-0 6-0").when(VOID),
            played("A C 6-0 6-0", simulated=True),
        ),
        given(doubles(), result("6-0 6-0")),
    ]
    in_order = project(RATINGS, group, final, later)
    assert project(RATINGS, later, *others, final, group) == in_order
    assert project(RATINGS, group, final)["tennis"][0]["player"] == "B"
