from itertools import product

import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.poker import deals
from scorelog.domain.poker import equity as module
from scorelog.domain.poker.cards import names
from scorelog.domain.poker.ranges import parse_range
from tests.rules.test_poker_equity import asked


@pytest.mark.parametrize(
    ("text", "same", "count"),
    [
        ("QQ+", "QQ,KK,AA", 18),
        ("AKs", "AcKc,AdKd,Ah Kh,A♠K♠", 4),
        ("AQo+", "aqo ako", 24),
        ("JTs+", "JTs,QJs,KQs,AKs", 16),
        ("KA", "AKs,AKo", 16),
        ("T9s-65s", "109s, 98s, 87s, 76s, 65s,", 20),
        ("A2s - A5s", "A5s,A4s,A3s,A2s", 16),
        ("99-66", "66,77,88,99,99", 24),
        ("random", "22+," + ",".join(f"{rank}2+" for rank in "3456789TJQKA"), 1326),
    ],
)
def test_a_range_is_these_hands(text, same, count):
    assert parse_range(text).hands == parse_range(same).hands
    assert len(parse_range(text).hands) == count


def test_suited_ace_king_against_a_tight_range():
    answer = asked("AcKc", "TT+,AQs+,AKo")
    assert (answer.exact, f"{answer.hands[0].equity:.2%}") == (True, "45.70%")
    assert (answer.hands[1].combinations, answer.boards) == (36, 36 * 1_712_304)


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (("AcKc", "QQ,AKs"), {}),
        (("KK", "AKs"), {"dead": "Kd 2c"}),
        (("AhKh,7c7d", "QQ,KQs", "T9s"), {"board": "Qh7h2c"}),
        (("AK", "66-77"), {"board": "Ah7h6c9d", "rules": "short-deck"}),
    ],
)
def test_a_range_equals_its_hands_taken_one_by_one(seats, options):
    answer, counts, shares = asked(*seats, **options), [], []
    for hands in product(*(parse_range(seat).hands for seat in seats)):
        try:
            one = asked(*map(names, hands), **options)
        except Malformed:
            continue
        counts.append([one.boards, *(n for it in one.hands for n in (it.wins, it.ties))])
        shares.append(one.hands[0].equity)
    together = [answer.boards, *(n for it in answer.hands for n in (it.wins, it.ties))]
    assert (answer.exact, together) == (True, [*map(sum, zip(*counts, strict=True))])
    assert answer.hands[0].equity == pytest.approx(sum(shares) / len(shares))


@pytest.mark.parametrize("most_tried", [deals.MOST_LISTED, 100], ids=["listed", "drawn"])
@pytest.mark.parametrize("seats", [("AK,QQ", "KK+,AQ", "AA,JTs"), ("AcKc", "random", "AA,JTs")])
def test_a_sample_is_within_its_error_of_the_exact_answer(monkeypatch, seats, most_tried):
    exact = asked(*seats, board="Qh7h2c3d")
    monkeypatch.setattr(module, "MOST_HANDS_DEALT", 3_000)
    monkeypatch.setattr(module, "MOST_HANDS_IN_MATCHUPS", 0)
    monkeypatch.setattr(deals, "MOST_LISTED", most_tried)
    sampled = asked(*seats, board="Qh7h2c3d")
    assert (exact.exact, sampled.exact) == (True, False)
    assert sampled == asked(*seats, board="Qh7h2c3d") != asked(*seats, board="Qh7h2c3d", seed=1)
    for theirs, ours in zip(exact.hands, sampled.hands, strict=True):
        assert abs(theirs.equity - ours.equity) < 1.5 * ours.error < 0.05


def test_aces_against_any_two_cards_have_their_known_share():
    aces, _ = asked("AA", "random").hands
    assert abs(aces.equity - 0.85204) < 1.5 * aces.error


@pytest.mark.parametrize(
    ("seats", "options", "code"),
    [
        (("AcAd", "AA"), {"board": "Ah7h2c"}, "range_is_empty"),
        (("AcKc", "22-55"), {"rules": "short-deck"}, "range_is_empty"),
        (("AA", "AA", "AA"), {}, "ranges_clash"),
        (("AcKcQdJd", "QQ+"), {"rules": "omaha"}, "range_needs_two_cards"),
        *(
            (("AcKc", it), {}, "not_a_range")
            for it in ("QQs", "T9s-A2s", "T9s-65o", "QQ,Xy", "20%")
        ),
        (("AcKc", "Xs Kh"), {}, "not_a_card"),
        (("AcKc", "Qs Kh Jd"), {}, "wrong_hole_cards"),
    ],
)
def test_what_is_no_range_or_cannot_be_dealt_is_refused(seats, options, code):
    with pytest.raises(Malformed) as refusal:
        asked(*seats, **options)
    assert refusal.value.code == code
