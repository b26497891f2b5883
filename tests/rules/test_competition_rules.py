"""A competition's own decisions: its rounds, its draw, and the order of its tables."""

from collections import Counter
from itertools import combinations

import pytest

from scorelog.domain.competition import COMPETITION
from scorelog.domain.competition.pairings import draw_after_groups, ranks_by_line, round_robin
from scorelog.domain.competition.table import Row, in_order, record
from scorelog.domain.errors import Malformed, Unreadable
from scorelog.domain.retracing import Retrace
from scorelog.domain.tennis.swapping import swap_sides
from scorelog.domain.testing import given
from tests.support import stories
from tests.support.club import BOXES, EVERY_DECISION, names

SIZES = range(2, 65)


def competition(*commands, seed=0, **plan):
    opening = {"plan": {"name": "Cup", "kind": "tennis", **plan}, "counts": {"sets": 2, "games": 0}}
    return given(COMPETITION, opening, *commands, seed=seed)


def rounds_until_they_meet(draw, one, other):
    return (draw.index(one) ^ draw.index(other)).bit_length()


@pytest.mark.parametrize("legs", [1, 2])
def test_each_pair_meets_as_often_as_it_should_and_nobody_twice_in_a_round(legs):
    for size in SIZES:
        pairings = list(round_robin(range(1, size + 1), legs))
        met = Counter(frozenset(pairing.berths) for pairing in pairings)
        assert met == dict.fromkeys(map(frozenset, combinations(range(1, size + 1), 2)), legs)
        busy = Counter((it.round, berth) for it in pairings for berth in it.berths)
        assert set(busy.values()) == {1}
        assert pairings[-1].round == legs * (size - 1 + size % 2)
        assert len({pairing.fixture for pairing in pairings}) == len(pairings)


def test_a_late_entrant_changes_no_fixtures_id_or_sides():
    for size in range(2, 12):
        before, after = (
            {(it.fixture, it.berths) for it in round_robin(range(1, n + 1), 2)}
            for n in (size, size + 1)
        )
        assert before < after


def test_the_standard_places():
    assert ranks_by_line(8) == [1, 8, 5, 4, 3, 6, 7, 2]


def test_seeds_meet_as_late_as_they_can_and_have_the_byes():
    for size in SIZES:
        seeds = min(4, size)
        draw = competition(knockout={"entrants": names(size), "seeds": seeds}, seed=size).state.draw
        rounds = len(draw).bit_length() - 1
        assert sorted(filter(None, draw)) == list(range(1, size + 1))
        assert len(draw) < 2 * size
        assert rounds_until_they_meet(draw, 1, 2) == rounds
        for one, other in combinations(range(1, seeds + 1), 2):
            assert rounds_until_they_meet(draw, one, other) >= rounds - 1
        with_a_bye = {draw[at ^ 1] for at, entrant in enumerate(draw) if entrant is None}
        assert None not in with_a_bye
        assert with_a_bye >= set(range(1, min(seeds, len(draw) - size) + 1))


def test_the_unseeded_are_drawn_by_lot_and_the_lot_is_in_the_event():
    stories = [competition(knockout={"entrants": names(11), "seeds": 2}, seed=n) for n in range(9)]
    draws = {story.facts[0].event.draw for story in stories}
    assert len(draws) == 9
    assert {(draw[0], draw[-1]) for draw in draws} == {(1, 2)}


@pytest.mark.parametrize("qualify", [1, 2, 3, 4])
def test_those_of_one_group_do_not_meet_at_once(qualify):
    for count in range(2, 17):
        draw = draw_after_groups([f"G{n}" for n in range(count)], qualify)
        assert len({*draw} - {None}) == count * qualify
        pairs = [pair for pair in zip(draw[::2], draw[1::2], strict=True) if all(pair)]
        assert [pair for pair in pairs if pair[0].group == pair[1].group] == []
        if qualify == 2:
            assert [pair for pair in pairs if pair[0].place == pair[1].place == 1] == []
            assert len({it.group for it in draw[: len(draw) // 2] if it}) == count


def table(order, *games):
    rows = {name: Row(name) for name in "ABCD"}
    for winner, loser, sets in games:
        record([rows[winner], rows[loser]], 0, {"sets": sets})
    return [(row.player, row.decided_by) for row in in_order(list(rows.values()), order)]


CIRCLE = [("A", "B", (2, 1)), ("B", "C", (2, 0)), ("C", "A", (2, 1))]


def test_a_meeting_counts_among_all_who_are_level():
    level_on_two = [("C", "A", (2, 0)), ("C", "B", (2, 0)), ("B", "A", (2, 0)), ("B", "D", (2, 0))]
    games = [*level_on_two, ("A", "D", (2, 0)), ("A", "D", (2, 0))]
    assert table(["wins", "meeting", "sets"], *games) == [
        *(("C", "meeting"), ("B", "meeting"), ("A", "meeting"), ("D", "wins")),
    ]


def test_a_circle_of_meetings_goes_on_to_the_next_step():
    assert table(["wins", "meeting", "sets"], *CIRCLE)[:3] == [(name, "sets") for name in "BAC"]


def test_a_share_and_a_difference_can_disagree():
    games = [("A", "C", (3, 0)), ("B", "D", (10, 6))]
    assert table(["sets_share"], *games)[0] == ("A", "sets_share")
    assert table(["sets_difference"], *games)[0] == ("B", "sets_difference")


def test_rows_that_nothing_parts_are_level_and_stay_as_entered():
    assert table(["wins", "meeting"], *CIRCLE) == [
        *((name, "level") for name in "ABC"),
        ("D", "wins"),
    ]


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        ({"groups": {"A": ["Ann", "Bea"], "B": ["Cy", " ANN"]}}, "entered_twice"),
        ({"knockout": {"entrants": [["Ann", "Amy"], ["Bea", "Amy"]]}}, "entered_twice"),
        ({"knockout": {"entrants": [["Ann", "Amy"], "Bea"]}}, "pairs_and_singles"),
        ({"knockout": {"draw": ["Ann", None, "Bea"]}}, "draw_not_power_of_two"),
        ({"knockout": {"draw": ["Ann", None]}}, "too_few_entrants"),
        ({"knockout": {"entrants": []}}, "too_few_entrants"),
        ({"knockout": {"entrants": names(3), "seeds": 4}}, "too_many_seeds"),
        ({"knockout": {"entrants": names(2), "third_place": True}}, "bad_plan"),
        ({"knockout": {"entrants": names(2), "draw": names(2)}}, "bad_plan"),
        ({"knockout": {"qualify": 2}}, "bad_plan"),
        ({}, "bad_plan"),
        ({"groups": BOXES, "knockout": {}}, "bad_plan"),
        ({"groups": BOXES, "knockout": {"qualify": 4}}, "group_too_small"),
        ({"groups": {"A": ["Ann"]}}, "group_too_small"),
        ({"groups": {"A": names(65)}}, "group_too_large"),
        ({"groups": {"A": names(2), "a": ["Ann", "Bea"]}}, "bad_plan"),
        ({"groups": BOXES, "order": ["points", "luck"]}, "unknown_tie_break"),
        ({"groups": BOXES, "points": {"each": {"aces": 1}}}, "unknown_count"),
        ({"groups": BOXES, "points": {"by_score": {"1-2": [1, 3]}}}, "bad_plan"),
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(plan, code):
    with pytest.raises(Malformed) as refusal:
        competition(**plan)
    assert refusal.value.code == code


def test_what_an_organiser_cannot_decide():
    league = competition({"type": "withdraw", "player": "cy"}, groups=BOXES)
    league.refuses({"type": "enter", "player": "ann"}, "entered_twice")
    league.refuses({"type": "enter", "player": "Hal", "group": "Box 3"}, "no_such_group")
    league.refuses({"type": "withdraw", "player": "Cy"}, "entrant_has_left")
    league.refuses({"type": "withdraw", "player": "Cyril"}, "not_entered")
    league.refuses({"type": "replace", "player": "Ann", "with": "Bea"}, "entered_twice")
    league.refuses({"type": "replace", "player": "Ann", "with": "Ann"}, "entered_twice")
    league.refuses({"type": "reopen", "fixture": "1v2"}, "nothing_to_reopen")
    cup = competition(knockout={"entrants": names(4)})
    cup.refuses({"type": "enter", "player": "Hal"}, "draw_is_full")
    cup.refuses({"type": "adjust", "player": 1, "points": 1, "reason": "x"}, "no_groups")
    cup.refuses({"type": "withdraw", "player": 1, "results": "struck"}, "no_groups")


def retrace(facts):
    check = Retrace(COMPETITION)
    for fact in facts:
        check.take(fact)
    return check.finish()


def test_every_decision_is_verified_by_deciding_it_again():
    assert retrace(competition(*EVERY_DECISION, groups=BOXES).facts) == "Cup"
    assert retrace(competition(groups=BOXES, knockout={"qualify": 2, "third_place": True}).facts)
    for knockout in ({"entrants": names(11), "seeds": 3}, {"draw": ["Ann", "Bea", None, None]}):
        late = [{"type": "enter", "player": name} for name in ("Hal", "Ida")]
        assert retrace(competition(*late, knockout=knockout).facts)


def test_a_draw_with_a_seed_out_of_place_does_not_verify():
    [opened] = competition(knockout={"entrants": names(8), "seeds": 2}).facts
    first, second, *rest, last = opened.event.draw
    rigged = opened.event.model_copy(update={"draw": (first, last, *rest, second)})
    with pytest.raises(Unreadable, match="could not have followed"):
        retrace([opened._replace(event=rigged)])


@pytest.mark.parametrize(
    "commands",
    [
        [stories.result("76(5), 3/6 [10-8]")],
        [stories.result("7-6 (7-5) 2-1 ret.", retired=2)],
        [stories.result("w/o", winner=1)],
        [*stories.games("1121"), stories.point(1, "ace"), {"type": "retire", "side": 2}],
        [{"type": "correct", "score": "6-4 3-2", "points": ["30", "15"]}],
    ],
)
def test_a_match_from_the_other_sides_view_is_its_mirror(commands):
    game, opening = stories.GAMES["tennis"], stories.match("best-of-3-tb10")
    straight = stories.given(opening, *commands).view
    swapped = swap_sides(game.opening(**opening)).model_dump()
    mirror = stories.given(swapped, *map(swap_sides, game.parse_commands(commands))).view
    assert mirror["players"] == ["Bea", "Ann"]
    assert mirror["winner"] == (straight["winner"] and 3 - straight["winner"])
    assert (mirror["status"], mirror["points"]) == (straight["status"], straight["points"][::-1])
    assert mirror["games"] == straight["games"][::-1]
    assert mirror["sets"] == [
        {name: pair and pair[::-1] for name, pair in done.items()} for done in straight["sets"]
    ]
