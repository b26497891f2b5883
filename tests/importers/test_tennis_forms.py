import csv
import io
import re

import pytest
from hypothesis import given as for_all

from scorelog.domain.tennis.series import momentum
from scorelog.plugins.tennis.sheet_export import points_csv
from scorelog.services.importers.findings import Found
from tests.support.files import LOVE_SET, SAMPLES, TIEBREAK_SET, findings, saved
from tests.support.needs import outside_data
from tests.support.stories import given, match, points
from tests.support.strategies import play_at_random, randoms


def replayed(found):
    return given(found.opening.model_dump(), list(found.commands))


def rows_of(name):
    with outside_data(f"tennis/{name}").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("change", "because"),
    [
        (
            {"pbp": f"S{LOVE_SET}.{LOVE_SET}"},
            "Set 1, game 1 is decided after 4 points, but lists 5",
        ),
        ({"pbp": f"{LOVE_SET[1:]}.{LOVE_SET}"}, "game 1 is not decided by the 3 points"),
        ({"pbp": f"{LOVE_SET};{LOVE_SET}"}, "game 7 is listed, but the set is over"),
        ({"pbp": f"{LOVE_SET[5:]}.{LOVE_SET}"}, "Set 1 stops undecided"),
        ({"pbp": TIEBREAK_SET.replace("S/RR/", "SR/R/")}, "wrong server"),
        ({"pbp": f"S/{LOVE_SET[1:]}"}, "changes server, but is no tiebreak"),
        ({"pbp": LOVE_SET}, "before the match is decided"),
        ({"pbp": "SSXS"}, '"X" is not a point'),
        ({"winner": "2"}, "give the match to 1"),
        ({"score": "6-0 6-1"}, 'give 6-0 6-0, but the score is "6-0 6-1"'),
        ({"server2": ""}, "players"),
    ],
)
def test_an_inconsistent_pbp_row_is_rejected_and_the_rest_kept(change, because):
    header, first, second = SAMPLES["pbp"]
    changed = [change.get(column, cell) for column, cell in zip(header, first, strict=True)]
    rejected, kept = findings(saved([header, changed, second]))
    assert (rejected.line, kept.line, replayed(kept).view["score"]) == (2, 3, "7-6(0) 6-0")
    assert because in rejected.reason


@pytest.mark.parametrize(
    ("winners", "options", "expected"),
    [
        ("1" * 48, {}, {"format": "SET3-S:6/TB7", "winner": 1}),
        ("1" * 72, {}, {"format": "SET5-S:6/TB7", "winner": 1}),
        ("1" * 24 + "2" * 24 + "1" * 10, {}, {"score": "6-0 0-6 [10-0]"}),
        ("1" * 30, {}, {"format": "SET3-S:6/TB7", "winner": None}),
        ("2222", {"format": "game", "players": ["Ann", "Bea"]}, {"call": "Game Bea"}),
        (
            "1",
            {"players": ["Ann / Amy", "Bea/Bo"], "first_server": 2},
            {"server": 2, "players": ["Ann / Amy", "Bea / Bo"]},
        ),
        (["bea", "Ann", "2"], {"players": ["Ann", "Bea"]}, {"points": ["15", "30"]}),
        (["Bea", "Ann", "bea"], {}, {"players": ["Bea", "Ann"], "points": ["30", "15"]}),
    ],
)
def test_a_hand_made_sheet_needs_only_its_winners(winners, options, expected):
    [found] = findings(saved([["Winner"], *([winner] for winner in winners)]), **options)
    replayed(found).then(**expected)


@pytest.mark.parametrize(
    ("text", "line", "because"),
    [
        ("winner\nAnn\nBea\nBae\n", 4, 'The winner is 1, 2, "Ann" or "Bea", not "Bae"'),
        ("winner,note\n1,\n,rain\n", 3, 'not ""'),
        ("winner,format\n" + "1,GAME\n" * 5, 6, "The match is over"),
        ("point,winner\n1,1\n3,1\n", 3, "Point 3 follows point 1"),
        ("server,winner\n1,1\n2,1\n", 3, "Side 1 is to serve"),
        ("winner,points1,points2\n1,15,0\n1,15,15\n", 3, "stand at 30-0, not 15-15"),
        ('winner,note\n1,"open\n2,\n', 2, "not valid CSV"),
    ],
)
def test_a_bad_sheet_is_rejected_with_its_line(text, line, because):
    [rejected] = findings(text.encode())
    assert rejected.line == line
    assert because in rejected.reason


@for_all(randoms)
def test_an_exported_match_imports_as_the_same_match(random):
    *_, (story, _) = play_at_random("tennis", random, random.randrange(250))
    [found] = findings(points_csv("m", story.facts))
    assert replayed(found).view == story.view


def test_a_joined_match_survives_the_sheet():
    story = given(
        match(start={"score": "6-4 6-6", "points": ["3", "2"]}, first_server=2), points("12")
    )
    assert replayed(*findings(points_csv("m", story.facts))).view == story.view


def test_a_sheet_is_safe_to_open_in_a_spreadsheet():
    story = given(match(players=["=1+1", "'Zoë"], title="6-4"), points("1" * 30))
    data = points_csv("m", story.facts)
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert (data[:3], len(rows)) == (b"\xef\xbb\xbf", 30)
    assert not [cell for row in rows for cell in row.values() if re.match(r"[=+@-]|\d+-\d+$", cell)]
    replayed(*findings(data)).then(players=["=1+1", "'Zoë"], title="6-4")


def test_real_matches_break_exactly_at_their_separators():
    source, expected = rows_of("pbp_sample.csv"), rows_of("pbp_sample.expected.csv")
    found = findings(outside_data("tennis/pbp_sample.csv").read_bytes())
    assert [isinstance(one, Found) for one in found] == [row["status"] == "ok" for row in expected]
    for one, row, right in zip(found, source, expected, strict=True):
        if right["status"] == "ok":
            story = given(one.opening.model_dump())
            marks = ""
            for command in one.commands:
                before, after = story.state.score, story.when(command).state.score
                ended = (
                    "." if after.sets != before.sets else ";" if after.games != before.games else ""
                )
                marks += "x" + (ended or "/" * (after.server != before.server))
            assert marks.rstrip(".") == re.sub("[SARD]", "x", row["pbp"]).rstrip(".")
            story.then(format=right["format"], score=right["score_p1"], winner=int(right["winner"]))


def test_real_doubles_agree_with_their_source_after_every_point():
    source, expected = rows_of("slam_points_sample.csv"), rows_of("slam_sample.expected.csv")
    points_file, matches = (
        outside_data(f"tennis/slam_{name}_sample.csv") for name in ("points", "matches")
    )
    found = findings(points_file.read_bytes(), matches.read_bytes())
    for one, right in zip(found, expected, strict=True):
        if right["status"] == "inconsistent":
            assert source[one.line - 2]["PointNumber"] == "38"
            continue
        story = replayed(one).then(format=right["format"], score=right["score_p1"])
        assert story.view["winner"] == (int(right["winner"]) if right["status"] == "ok" else None)
        assert [len(side) for side in story.view["sides"]] == [2, 2]
        rows = [
            r for r in source if r["match_id"] == right["match_id"] and r["PointNumber"].isdigit()
        ]
        for point, row in zip(momentum(story.facts).items, rows, strict=True):
            games = (
                point.games
                if any(point.games) or row["SetWinner"] == "0"
                else story.state.score.sets[point.set - 1].games
            )
            assert (point.server % 2, point.points) == (
                int(row["PointServer"]) % 2,
                (row["P1Score"], row["P2Score"]),
            )
            assert games == (int(row["P1GamesWon"]), int(row["P2GamesWon"]))
