import pytest
from hypothesis import given as for_all

from scorelog.domain.errors import Malformed
from scorelog.domain.game import Fact
from scorelog.domain.players import Player
from scorelog.domain.retracing import Retrace
from scorelog.domain.tennis.events import PointWon, ServerSet
from tests.support.stories import GAMES, SIX_ALL, UNDO, doubles, games, given, match, point, points
from tests.support.strategies import FORMATS, randoms

FAULT = {"type": "fault"}


def stakes(story):
    return [(stake["side"], stake["kind"]) for stake in story.view["at_stake"]]


def penalty(side, kind):
    return {"type": "penalty", "side": side, "penalty": kind}


def seen_while_playing(story, commands, *fields):
    seen = []
    for command in commands:
        seen.append(tuple(story.view[field] for field in fields))
        story.when(command)
    return seen


@pytest.mark.parametrize(
    ("format", "played", "expected"),
    [
        ("best-of-3", points("11"), []),
        ("best-of-3", points("111"), [(1, "game")]),
        ("best-of-3", points("11222"), [(2, "game"), (2, "break")]),
        (
            "best-of-3",
            games("1" * 11) + points("111"),
            [(1, "game"), (1, "break"), (1, "set"), (1, "match")],
        ),
        ("best-of-3", SIX_ALL + points("222222"), [(2, "game"), (2, "set")]),
        (
            "doubles",
            games("12" * 4 + "2") + points("121212"),
            [(1, "game"), (1, "break"), (2, "game"), (2, "set")],
        ),
        (
            "doubles",
            games("12" * 4 + "1") + points("121212"),
            [(1, "game"), (1, "break"), (1, "set"), (2, "game")],
        ),
        (
            "fast4",
            games("121212") + points("12" * 4),
            [(1, "game"), (1, "set"), (2, "game"), (2, "set")],
        ),
    ],
)
def test_all_that_is_at_stake_is_listed(format, played, expected):
    assert stakes(given(match(format), played)) == expected


@pytest.mark.parametrize(
    ("played", "change"),
    [
        *((games("1" * count), count % 2 == 1) for count in range(6)),
        (games("1") + points("1"), False),
        ([*games("1"), FAULT], False),
        (games("12" * 4 + "11"), False),
        (games("12" * 4 + "11" + "2"), True),
        (games("12" * 3 + "111"), True),
        (games("12" * 3 + "111" + "2"), True),
        (SIX_ALL + points("1" * 7), True),
        (games("2" + "1" * 12), False),
    ],
)
def test_ends_change_after_each_odd_game_of_a_set(played, change):
    given(match(), played).then(change_ends=change)


def test_ends_change_after_every_six_points_of_a_tiebreak():
    seen = seen_while_playing(given(match(), SIX_ALL), points("12" * 10), "change_ends")
    assert [played for played, (change,) in enumerate(seen) if change] == [6, 12, 18]


def test_the_serve_alternates_between_the_courts():
    seen = seen_while_playing(given(match()), points("11211"), "court")
    assert [court for (court,) in seen] == ["deuce", "ad", "deuce", "ad", "deuce"]


@pytest.mark.parametrize(
    ("played", "call"),
    [
        (games("2"), "Game Bea"),
        (games("1" * 6), "Game and first set Ann"),
        (SIX_ALL, "Game Bea. Tiebreak"),
        (SIX_ALL + points("12"), "1-All"),
        (games("1" * 12), "Game, set and match Ann"),
        ([FAULT], "Second serve"),
    ],
)
def test_the_call(played, call):
    given(match(), played).then(call=call)


def test_doubles_partners_serve_in_turn_through_games_tiebreak_and_the_next_set():
    seen = seen_while_playing(
        given(doubles()),
        SIX_ALL + points("12" * 4 + "111") + games("1111"),
        "server",
        "serving_player",
    )
    rotation = [(1, 1), (2, 1), (1, 2), (2, 2)]
    assert seen[:48:4] == rotation * 3
    assert seen[48:57] == [rotation[turn] for turn in (0, 1, 1, 2, 2, 3, 3, 0, 0)]
    assert seen[59::4] == rotation[1:] + rotation[:1]


def test_a_pair_chooses_its_server_and_then_alternates():
    story = given(doubles(), {"type": "server", "side": 1, "player": 2})
    seen = seen_while_playing(story, games("1212"), "server", "serving_player")
    assert seen[::4] == [(1, 2), (2, 1), (1, 1), (2, 2)]


def test_receivers_keep_their_courts_until_the_record_is_corrected():
    swap = {"type": "receivers", "side": 2, "deuce_court": 2}
    story = given(doubles(), swap)
    seen = seen_while_playing(
        story, SIX_ALL + points("1" * 6), "server", "court", "receiving_player"
    )
    assert set(seen) == {(1, "deuce", 2), (1, "ad", 1), (2, "deuce", 1), (2, "ad", 2)}
    story.when(point(1), games("1"), point(1)).then(server=1, court="ad", receiving_player=1)
    story.when(swap | {"deuce_court": 1}).then(points=["15", "0"], receiving_player=2)


def test_singles_has_no_partners_to_arrange():
    story = given(match())
    story.refuses({"type": "receivers", "side": 2, "deuce_court": 2}, because="singles")
    story.refuses({"type": "server", "side": 1, "player": 2}, because="singles")


def test_a_second_fault_loses_the_point_and_undo_returns_to_the_second_serve():
    story = given(match(), FAULT, FAULT).then(points=["0", "15"], second_serve=False)
    assert story.view["stats"]["match"][0]["double_faults"] == 1
    story.when(UNDO).then(points=["0", "0"], second_serve=True)


def test_only_the_server_aces_or_double_faults():
    story = given(match()).refuses(point(2, "ace"), because="Bea is not serving")
    story.refuses(point(1, "double_fault"), because="Ann is serving")


@pytest.mark.parametrize("played", [games("12") + points("112"), SIX_ALL + points("112")])
def test_correcting_the_server_keeps_the_points(played):
    story, right = given(match(), played), given(match(first_server=2), played)
    story.when({"type": "server", "side": right.view["server"]})
    fields = ("server", "points", "games", "at_stake", "call")
    rest = points("1" * (5 if story.view["tiebreak"] else 12))
    assert seen_while_playing(story, rest, *fields) == seen_while_playing(right, rest, *fields)


@for_all(randoms)
def test_joining_at_any_score_is_like_having_played_to_it(random):
    format = random.choice(FORMATS)
    played = given(match(format))
    for _ in range(random.randrange(200)):
        if played.when(point(random.randint(1, 2))).view["winner"]:
            played.when(UNDO)
    view = played.view
    start = {"score": view["score"], "points": view["points"]}
    joined = given(match(format, start=start, first_server=view["server"]))
    fields = ("score", "points", "server", "at_stake", "court", "change_ends", "winner")
    while not played.view["winner"]:
        command = [point(random.randint(1, 2))]
        assert seen_while_playing(joined, command, *fields) == seen_while_playing(
            played, command, *fields
        )


@pytest.mark.parametrize(
    ("score", "shown", "because"),
    [
        ("8-2", ["0", "0"], "cannot stand at"),
        ("7-7", ["0", "0"], "loser's points|cannot stand"),
        ("3-2 1-0", ["0", "0"], "can follow"),
        ("6-0 6-0", ["0", "0"], "match is over"),
        ("6-4(2)", ["0", "0"], "no tiebreak has been won"),
        ("6-4(3)", ["0", "0"], "cannot stand at"),
        ("six-four", ["0", "0"], "not the score"),
        ("1-0", ["AD", "15"], "cannot stand at AD-15"),
        ("6-6", ["8", "2"], "tiebreak .* cannot stand"),
    ],
)
def test_an_impossible_score_cannot_be_joined(score, shown, because):
    with pytest.raises(Malformed, match=because):
        given(match(start={"score": score, "points": shown}))


@pytest.mark.parametrize(("ending", "status"), [("retire", "retired"), ("default", "defaulted")])
def test_the_leader_who_stops_loses_and_the_score_stays(ending, status):
    story = given(match(), games("11221111" + "1121"), {"type": ending, "side": 1})
    story.then(winner=2, status=status, score="6-2 3-1", win_probability=0, at_stake=[])
    assert [player.name for player in story.standing.won] == ["Bea"]
    story.when(UNDO).then(winner=None, status="in_progress", score="6-2 3-1")
    assert (story.standing.finished, story.standing.won) == (False, ())


def test_a_walkover_comes_before_play():
    walkover = {"type": "walkover", "side": 2}
    given(match(), walkover).then(winner=1, status="walkover")
    given(match(), point(1)).refuses(walkover, because="retirement")


def test_an_abandoned_match_is_over_with_no_winner():
    story = given(match(), games("1"), {"type": "abandon"}).then(status="abandoned", winner=None)
    assert (story.standing.finished, story.standing.won, story.standing.lost) == (True, (), ())


def test_no_point_is_played_while_play_is_suspended():
    story = given(match()).refuses({"type": "resume"}, because="not suspended")
    story.when({"type": "suspend"}).then(status="suspended").refuses(point(1), because="Resume")
    story.when({"type": "resume"}).then(status="resumed").when(point(1)).then(status="in_progress")


@pytest.mark.parametrize(
    ("played", "given_penalty", "expected"),
    [
        (points("11"), penalty(1, "warning"), {"points": ["30", "0"]}),
        (points("11222"), penalty(1, "point"), {"games": [0, 1], "server": 2}),
        (games("2" * 11) + points("222"), penalty(1, "point"), {"winner": 2}),
        (points("111"), penalty(1, "game"), {"games": [0, 1], "points": ["0", "0"]}),
        (SIX_ALL + points("111"), penalty(1, "game"), {"score": "6-7(3)"}),
    ],
)
def test_a_penalty_moves_the_score_as_play_would(played, given_penalty, expected):
    story = given(match(), played, given_penalty).then(**expected)
    assert sorted(story.view["penalties"].values()) == [[0, 0], [0, 0], [1, 0]]


def test_serve_chances_come_from_the_opening_else_the_skills_else_are_even():
    known = [Player(name="Ann", id="a", skill="weak"), Player(name="Bea", id="b", skill="middle")]
    given(match(players=["a", "b"]), players=known).then(
        serve_chances=[0.3, 0.7], players=["Ann", "Bea"]
    )
    given(match(players=["a", "Cy"]), players=known).then(serve_chances=[0.5, 0.5])
    given(match(players=["a", "b"], serve_chances=[0.6, 0.7]), players=known).then(
        serve_chances=[0.6, 0.7]
    )


def server(side, player=None):
    return {"type": "server", "side": side, "player": player}


def servers_of_the_next_games(story, count):
    names = []
    for winner in ("12" * count)[:count]:
        view = story.view
        names.append(view["sides"][view["server"] - 1][view["serving_player"] - 1]["name"])
        story.when(games(winner))
    return names


@pytest.mark.parametrize(
    ("format", "level", "changes"), [("fast4", 3, [4]), ("SET3-S:4/TB7@3", 3, [6, 12])]
)
def test_in_fast4s_tiebreak_ends_change_only_after_the_fourth_point(format, level, changes):
    story = given(match(format), games("12" * level))
    played = range(1, 9 if format == "fast4" else 13)
    assert [n for n in played if story.when(point(n % 2 + 1)).view["change_ends"]] == changes


@pytest.mark.parametrize("played", ["1", "12", "121", "1212"])
@pytest.mark.parametrize("twice", [False, True])
def test_whoever_served_first_in_a_tiebreak_receives_after_it_despite_a_correction(played, twice):
    story = given(match(), SIX_ALL, points(played))
    for _ in range(1 + twice):
        story.when(server(3 - story.view["server"]))
    story.when(points("1" * (7 - played.count("1")))).then(games=[0, 0], server=2)


def test_a_corrected_tiebreak_score_does_not_change_who_opened_it():
    story = given(match(), SIX_ALL, points("12"), {"type": "correct", "points": ["2", "1"]})
    story.then(server=2).when(points("11111")).then(games=[0, 0], server=2)


def test_a_server_corrected_before_a_tiebreaks_first_point_opens_it():
    given(match(), SIX_ALL, server(2), points("1" * 7)).then(games=[0, 0], server=1)


@pytest.mark.parametrize(
    ("before", "side", "expected"),
    [
        ("1", 1, ["Ann", "Bo", "Amy", "Bea", "Ann"]),
        ("12", 2, ["Bo", "Amy", "Bea", "Ann", "Bo"]),
        ("121", 1, ["Amy", "Bea", "Ann", "Bo", "Amy"]),
    ],
)
def test_partners_alternate_after_a_match_was_opened_with_the_wrong_pair(before, side, expected):
    corrected = given(doubles(), games(before), server(side))
    assert servers_of_the_next_games(corrected, 5) == expected
    assert servers_of_the_next_games(given(doubles(first_server=2), games(before)), 5) == expected


def test_a_correction_stored_in_format_1_folds_and_verifies_as_it_did():
    story = given(match(), SIX_ALL, points("1"), server(1), points("1" * 6))
    stored = [
        fact._replace(event=ServerSet(side=1)) if type(fact.event) is ServerSet else fact
        for fact in story.facts
    ]
    stored.append(Fact(len(stored) + 1, len(stored) + 1, PointWon(winner=1, how="ace")))
    retrace = Retrace(GAMES["tennis"])
    for fact in stored:
        retrace.take(fact)
    assert retrace.finish() == "Ann v Bea: 7-6(0) 0-0, 15-0"


def test_an_opening_says_who_serves_and_receives_first():
    story = given(doubles(serving_first=[2, 1], deuce_court=[1, 2])).then(receiving_player=2)
    assert servers_of_the_next_games(story, 4) == ["Amy", "Bea", "Ann", "Bo"]


@pytest.mark.parametrize("at", ["0", "1", "3", "5"])
def test_who_serves_first_holds_in_a_tiebreak_that_is_joined(at):
    story = given(doubles(serving_first=[2, 1], start={"score": "6-6", "points": [at, "0"]}))
    story.then(server=1, serving_player=2)
    while story.view["server"] == 1:
        story.when(point(2))
    story.then(serving_player=1)


def test_singles_have_no_second_partner():
    with pytest.raises(Malformed, match="singles"):
        given(match(serving_first=[2, 1]))


def test_partners_go_on_alternating_after_a_correction_inside_a_tiebreak():
    story = given(doubles(), SIX_ALL, point(1), server(1))
    seen = seen_while_playing(story, points("212121"), "server", "serving_player")
    assert seen[:6:2] == [(1, 2), (2, 1), (1, 1)]
