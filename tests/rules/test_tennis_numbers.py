from random import Random

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.tennis.formats import parse_format
from scorelog.domain.tennis.odds import win_probability
from scorelog.domain.tennis.score import Score
from scorelog.domain.tennis.series import momentum
from scorelog.domain.tennis.simulation import point_chance, simulate
from tests.support.stories import SIX_ALL, UNDO, games, given, match, point, points
from tests.support.strategies import FORMATS, play_at_random, randoms

chances = st.floats(0.01, 0.99)


def counted(story, side, *names):
    return [story.view["stats"]["match"][side - 1][name] for name in names]


@pytest.mark.parametrize(
    ("format", "chance"),
    [
        ("SET1-S:TB7", 0.5816166783),
        ("SET1-S:TB10", 0.5953990011),
        ("SET1-S:6/TB7", 0.6634948023),
        ("SET3-S:6/TB7", 0.7365015914),
        ("SET5-S:6/TB7", 0.7854021482),
    ],
)
def test_the_chance_of_winning_is_exact(format, chance):
    view = given(match(format, serve_chances=[0.65, 0.60])).view
    assert view["win_probability"] == pytest.approx(chance, abs=1e-9)


@for_all(st.sampled_from([*FORMATS, "SET9-S:50/TB50"]), st.tuples(chances, chances), randoms)
def test_the_chance_is_the_weighted_mean_of_the_chances_after_the_next_point(format, serve, random):
    score = Score.at_love(parse_format(format), opener=random.randint(1, 2))
    for _ in range(500):
        side_1_wins = serve[0] if score.server == 1 else 1 - serve[1]
        won, lost = (win_probability(score.after_point(side), serve) for side in (1, 2))
        mean = side_1_wins * won + (1 - side_1_wins) * lost
        assert win_probability(score, serve) == pytest.approx(mean, abs=1e-12)
        # Servers mostly hold, which leads to long final sets.
        score = score.after_point(score.server if random.random() < 0.8 else 3 - score.server)
        if score.winner:
            assert win_probability(score, serve) == (score.winner == 1)
            break


def test_the_series_has_the_points_that_stand():
    story = given(match("GAME"), points("12"), UNDO, points("111"))
    series = momentum(story.facts)
    assert series.start == 0.5
    assert [p.version for p in series.items] == [2, 5, 6, 7]
    assert [p.win_probability for p in series.items] == [0.65625, 0.8125, 0.9375, 1]


@pytest.mark.parametrize(
    ("skills", "chance"),
    [
        ("middle middle", 0.5),
        ("weak middle", 0.3),
        ("middle strong", 0.3),
        ("weak strong", 0.1),
        ("strong weak", 0.9),
    ],
)
def test_skills_give_the_chance_of_each_point(skills, chance):
    assert point_chance(*skills.split()) == chance


@pytest.mark.parametrize(("chance", "exact"), [(0.7, 0.90079), (0.9, 0.99855)])
def test_simulated_games_agree_with_the_exact_odds(chance, exact):
    view = given(match("GAME", serve_chances=[chance, 0.5])).view
    assert view["win_probability"] == pytest.approx(exact, abs=5e-6)
    random, count = Random(1), 40_000
    won = sum([*simulate(parse_format("GAME"), chance, random)][-1] == 1 for _ in range(count))
    assert won / count == pytest.approx(exact, abs=3 * (exact * (1 - exact) / count) ** 0.5)


def test_a_converted_break_point_counts_once():
    story = given(match(), points("11222"), point(2))
    assert counted(story, 2, "break_points", "break_points_won", "breaks") == [1, 1, 1]
    assert counted(story, 1, "break_points_faced", "break_points_saved", "holds") == [1, 0, 0]


def test_each_break_point_saved_counts():
    story = given(match(), points("222" + "11111"))
    assert counted(story, 1, "break_points_faced", "break_points_saved", "holds") == [3, 3, 1]


def test_a_no_ad_deciding_point_is_a_break_point():
    assert counted(given(match("fast4"), points("1112221")), 1, "break_points_saved") == [1]


def test_a_tiebreak_has_no_break_points_and_is_no_service_game():
    story = given(match(), SIX_ALL, points("2" * 7))
    assert counted(story, 2, "break_points", "service_games", "holds") == [0, 6, 6]


def test_serves_and_shots_are_counted_for_whoever_hit_them():
    fault = {"type": "fault"}
    story = given(match(), point(1, "ace"), fault, point(2, "winner"), fault, fault)
    story.when(fault, point(1, "unforced_error"), point(2, "forced_error"))
    assert counted(story, 1, "first_serve_points", "first_serve_points_won", "aces") == [2, 1, 1]
    assert counted(story, 1, "second_serve_points", "second_serve_points_won") == [3, 1]
    assert counted(story, 1, "double_faults", "forced_errors", "unforced_errors") == [1, 1, 0]
    assert counted(story, 2, "winners", "unforced_errors", "return_points_won") == [1, 1, 3]


def test_a_run_goes_on_across_sets_but_each_set_has_its_own():
    stats = given(match(), games("1" * 7), points("22")).view["stats"]
    assert [side["longest_run"] for side in stats["match"]] == [28, 2]
    assert [[side["longest_run"] for side in one] for one in stats["sets"]] == [[24, 0], [4, 2]]


@for_all(randoms)
def test_the_totals_add_up(random):
    *_, (story, _) = play_at_random("tennis", random, 300)
    stats = story.view["stats"]
    assert sum(side["points_won"] for side in stats["match"]) == len(momentum(story.facts).items)
    for at in (0, 1):
        own, other = stats["match"][at], stats["match"][1 - at]
        for name in own.keys() - {"longest_run"}:
            assert own[name] == sum(one[at][name] for one in stats["sets"])
        assert (
            own["points_won"]
            == own["serve_points_won"] + own["return_points_won"] + own["penalty_points_won"]
        )
        assert own["serve_points"] == own["first_serve_points"] + own["second_serve_points"]
        assert (
            own["serve_points"]
            == own["serve_points_won"] + other["return_points_won"]
            == other["return_points"]
        )
        assert own["service_games"] == own["holds"] + other["breaks"]
        assert own["break_points_faced"] == own["break_points_saved"] + other["break_points_won"]
