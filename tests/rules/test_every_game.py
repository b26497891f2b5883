from datetime import UTC, datetime

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.cards import parse_cards
from scorelog.domain.retracing import Retrace
from scorelog.domain.tennis.formats import parse_format
from scorelog.services.base.plugins import INSTALLED
from scorelog.services.store.records import GENESIS, encode, fact_in
from tests.support.stories import GAMES, UNDO, given, match
from tests.support.strategies import play_at_random, randoms


@pytest.mark.parametrize("kind", GAMES)
@for_all(random=randoms)
def test_undo_gives_back_the_earlier_view(kind, random):
    views = []
    for story, command in play_at_random(kind, random, 80):
        if command == UNDO:
            views.pop()
            assert story.view == views[-1]
        else:
            views.append(story.view)


@pytest.mark.parametrize("kind", GAMES)
@for_all(random=randoms)
def test_a_state_survives_being_stored(kind, random):
    *_, (story, _) = play_at_random(kind, random, random.randrange(200))
    adapter = story.game.state_adapter
    assert adapter.validate_json(adapter.dump_json(story.state)) == story.state


def test_an_unknown_game_is_refused_with_the_known_ones():
    with pytest.raises(
        Malformed, match=r'"chess" is not a game\. Choose from: tennis, poker, dice'
    ):
        INSTALLED.parse_opening({"kind": "chess"})


def near(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=1), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("read", "texts"),
    [
        (parse_cards, near(*"AKT9210shdcß♠ ,", "10", "\ufe0f")),
        (
            parse_format,
            near("-F:", "6", "0", "99", "/TB", "TB", "NOAD", "@").map("SET3-S:{}".format),
        ),
        (
            lambda text: given(match("doubles", start={"score": text})).view,
            near("6-4 ", "7-6", "(5) ", "[10-", "4]", "0-0"),
        ),
    ],
    ids=["cards", "formats", "scores"],
)
@for_all(data=st.data())
def test_a_parser_gives_a_value_or_a_clear_refusal(read, texts, data):
    for text in data.draw(st.lists(texts, min_size=10, max_size=10)):
        try:
            outcome = read(text)
        except Malformed as refusal:
            outcome = str(refusal)
            assert outcome.endswith(".")
        assert outcome is not None


@pytest.mark.parametrize("kind", GAMES)
@for_all(random=randoms)
def test_whatever_was_played_could_have_followed(kind, random):
    *_, (story, _) = play_at_random(kind, random, random.randrange(150))
    retrace = Retrace(story.game)
    for record in encode("game", GENESIS, story.facts, datetime.now(UTC)):
        retrace.take(fact_in(record, story.game))
    assert retrace.finish() == story.view["summary"] + " (void)" * story.history.voided


@pytest.mark.parametrize(
    ("options", "path"),
    [
        (
            {"kind": "poker", "rules": {"high": {"order": [1] * 520_000}}},
            ["rules", "high", "order"],
        ),
        (match(format="6" * 30_000), ["format"]),
        (match(players=[["Ann"] * 900] * 2), ["players", 0]),
        (match() | {str(n): 1 for n in range(5_000)}, []),
    ],
)
def test_an_opening_is_measured_before_it_is_validated(options, path):
    with pytest.raises(Malformed) as refused:
        INSTALLED.parse_opening(options)
    assert [(error["code"], error["path"]) for error in refused.value.errors] == [
        ("too_long", path)
    ]
