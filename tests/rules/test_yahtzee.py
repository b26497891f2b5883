import hashlib
import hmac
from collections import Counter

import pytest

from scorelog.domain.errors import Malformed, Refused
from scorelog.domain.yahtzee.audit import audit
from scorelog.domain.yahtzee.card import BOXES
from scorelog.domain.yahtzee.fair import fair_roll
from tests.support.stories import UNDO, given, real_dice, roll, score, turn

FAIR = {"kind": "yahtzee", "players": ["Ann"]}
ROLL = {"type": "roll"}


def card(story):
    return story.view["cards"][0]


def finish(story):
    while story.view["turn"]:
        story.when(ROLL).when(score(next(iter(story.view["outcomes"]))))
    return story


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        *(
            ("12334", "small_straight", 30),
            ("13456", "small_straight", 30),
            ("12356", "small_straight", 0),
        ),
        *(
            ("23456", "small_straight", 30),
            ("13456", "large_straight", 0),
            ("54321", "large_straight", 40),
        ),
        *(
            ("55544", "three_of_a_kind", 23),
            ("55554", "three_of_a_kind", 24),
            ("55544", "four_of_a_kind", 0),
        ),
        *(("14444", "full_house", 0), ("44444", "full_house", 0), ("11444", "full_house", 25)),
        *(("33321", "threes", 9), ("33321", "sixes", 0), ("44444", "yahtzee", 50)),
    ],
)
def test_a_box_scores(dice, box, points):
    assert card(given(real_dice(), turn(dice, box)))["boxes"][box] == points


@pytest.mark.parametrize(("ones", "bonus"), [("11123", 35), ("11223", 0)])
def test_the_upper_bonus_comes_at_sixty_three(ones, bonus):
    threes_of_each = [turn(f"{face}{face}{face}11", BOXES[face - 1]) for face in range(2, 7)]
    assert card(given(real_dice(), turn(ones, "ones"), *threes_of_each))["upper_bonus"] == bonus


@pytest.mark.parametrize("joker", ["forced", "free"])
@pytest.mark.parametrize(("first", "bonus"), [("66666", 100), ("23456", 0)])
@pytest.mark.parametrize(
    ("box", "points"),
    [("full_house", 25), ("small_straight", 30), ("large_straight", 40), ("chance", 5)],
)
def test_a_joker_pays_in_full_but_the_hundred_needs_the_fifty(joker, first, bonus, box, points):
    story = given(
        real_dice(joker), turn(first, "yahtzee"), turn("23456", "ones"), turn("11111", box)
    )
    assert (card(story)["boxes"][box], card(story)["yahtzee_bonus"]) == (points, bonus)


def test_a_forced_joker_goes_to_its_upper_box_then_a_lower_then_zeroes_an_upper():
    story = given(real_dice(), turn("66666", "yahtzee"), roll("22222")).then(outcomes={"twos": 10})
    story.refuses(score("chance"), because="Joker rule puts this Yahtzee in twos")
    story.when(score("twos"), roll("22222")).refuses(score("ones"), because="Joker")
    for box in BOXES[6:11] + BOXES[12:]:
        story.when(score(box), roll("22222"))
    story.then(outcomes=dict.fromkeys(["ones", "threes", "fours", "fives", "sixes"], 0))
    assert card(story.when(score("ones")))["yahtzee_bonus"] == 800


def test_a_free_joker_goes_anywhere_but_pays_only_once_its_upper_box_is_filled():
    story = given(real_dice("free"), turn("66666", "yahtzee"), turn("22222", "large_straight"))
    assert (card(story)["boxes"]["large_straight"], card(story)["yahtzee_bonus"]) == (0, 100)


def test_with_no_joker_there_is_no_hundred_either():
    story = given(
        real_dice("none"),
        turn("66666", "yahtzee"),
        turn("22222", "twos"),
        turn("22222", "full_house"),
    )
    assert card(story)["total"] == 60


def test_a_yahtzee_that_was_undone_earns_no_later_hundred():
    story = given(
        real_dice(), turn("66666", "yahtzee"), UNDO, score("sixes"), turn("22222", "twos")
    )
    assert (card(story)["yahtzee_bonus"], card(story)["total"]) == (0, 40)


@pytest.mark.parametrize(("last", "winners"), [("12346", [1, 2]), ("12366", [2])])
def test_players_take_thirteen_turns_each_and_may_tie(last, winners):
    story = given(real_dice(players=["Ann", "Bea"]))
    for number, box in enumerate(BOXES, 1):
        story.then(turn=1, round=number, winners=[]).when(turn("12346", box)).then(turn=2)
        story.when(turn(last if box == "chance" else "12346", box))
    story.then(winners=winners, turn=None).refuses(roll("11111"), because="over")
    assert (len(story.standing.drawn), len(story.standing.won)) == (
        (2, 0) if len(winners) == 2 else (0, 1)
    )


@pytest.mark.parametrize(
    ("opening", "before", "command", "because"),
    [
        (FAIR, [ROLL] * 3, ROLL, "no fourth"),
        (FAIR, [], ROLL | {"keep": [6]}, "not on the table"),
        (
            real_dice(),
            [roll("12346")],
            roll("66123") | {"keep": [6, 6]},
            "A 6 that is kept is not on the table",
        ),
        (real_dice(), [roll("12346")], roll("11111") | {"keep": [6]}, "not among the five"),
        (real_dice(), [turn("12346", "ones"), roll("12346")], score("ones"), "filled already"),
        (FAIR, [], score("chance"), "Roll before scoring"),
        (FAIR, [], roll("66666"), "fair dice"),
        (real_dice(), [], ROLL, "real dice"),
        (FAIR | {"computers": [1]}, [], ROLL, "computer's turn"),
        (FAIR | {"computers": [1]}, [], ROLL | {"computer": True}, "no such field"),
    ],
)
def test_a_move_against_the_rules_is_refused_with_the_cause(opening, before, command, because):
    given(opening, *before).refuses(command, because)


@pytest.mark.parametrize(
    "options", [{"players": []}, {"players": list("ABCDEFGHI")}, {"computers": [2]}]
)
def test_there_are_one_to_eight_seats(options):
    with pytest.raises(Malformed, match=r"players|no seat 2"):
        given(FAIR | options)


def test_a_fair_roll_follows_the_documented_method():
    story = given(FAIR, ROLL | {"salt": "é"})
    first = story.view["dice"]
    story.when(ROLL | {"keep": first[:2]}, {"type": "give_up"})
    seed = story.view["seed"].encode()
    assert hashlib.sha256(seed).hexdigest() == story.view["commitment"]

    def faces(message):
        return [
            byte % 6 + 1 for byte in hmac.digest(seed, message.encode(), "sha256") if byte < 252
        ]

    assert first == faces("1:0:é")[:5]
    assert story.view["dice"] == first[:2] + faces("2:0:")[:3]


def test_fair_dice_are_even():
    counts = Counter(die for number in range(12_000) for die in fair_roll("seed", number, "", ()))
    chi_squared = sum((counts[face] - 10_000) ** 2 / 10_000 for face in range(1, 7))
    assert chi_squared < 15.1  # The 99th percentile with five degrees of freedom.


def test_the_seed_shows_only_in_the_last_event():
    story = finish(given(FAIR))
    seed = story.view["seed"]
    shown = [seed in fact.event.model_dump_json() + repr(fact.event) for fact in story.facts]
    assert shown == [False] * (len(story.facts) - 1) + [True]
    story.refuses(UNDO, because="final")


def test_undo_takes_back_a_box_but_never_a_fair_roll():
    story = given(FAIR, ROLL).refuses(UNDO, because="final")
    dice = story.view["dice"]
    story.when(score("chance"), UNDO).then(dice=dice, rolls_left=2).refuses(UNDO, because="final")


@pytest.mark.parametrize("face", range(1, 7))
def test_a_refused_list_tells_nothing_about_a_roll_in_it(face):
    with pytest.raises(
        Refused, match=r"^Command 2 of 2: This depends on a fair roll in the same request"
    ):
        given(FAIR, [ROLL, ROLL | {"keep": [face]}])
    with pytest.raises(
        Refused, match=r"^Command 2 of 2: This depends on a fair roll in the same request"
    ):
        given(FAIR, [ROLL, score("yahtzee")], [ROLL, score(BOXES[face - 1])])


@pytest.mark.parametrize(
    ("at", "change", "problem"),
    [
        (3, {"dice": (1, 1, 1, 1, 1)}, "Event 4: roll 2 shows 1 1 1 1 1, but the seed gives"),
        (3, {"number": 9}, "roll 9 is out of turn"),
        (2, {"points": 99}, "does not score 99"),
        (-1, {"seed": "00"}, "not the one that the opening committed to"),
    ],
)
def test_an_audit_finds_what_was_changed(at, change, problem):
    facts = finish(given(FAIR)).facts
    assert audit(facts, None).model_dump() == {"checked": 13, "unchecked": 0, "problem": None}
    facts[at] = facts[at]._replace(event=facts[at].event.model_copy(update=change))
    assert problem in audit(facts, None).problem


def test_a_list_may_score_its_own_roll_where_no_dice_could_forbid_the_box():
    given(FAIR, *([ROLL, score(box)] for box in BOXES)).then(winners=[1])
