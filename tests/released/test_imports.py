"""A file that a release imported gives the same games, under the same ids."""

import pytest

from scorelog.domain.errors import Malformed
from tests.support.files import findings
from tests.support.stories import given

DEALS = "8C TS KC 9H 4S,7D 2S 5D 3S AC\n5C AD 5D AC 9C,7C 5H 8D TD KS\n"
ROLLS = "1,2,3,4,5\n2,2,2,2,2\n"
SLAM = "match_id,PointNumber,PointWinner,PointServer\nm,1,1,1\nm,2,2,1\n"
LOVE_SET = ";".join(["SSSS", "RRRR"] * 3)
EXPORT = (
    "match_id,point,server,winner,games1,games2,points1,points2,player1,player2,forma"
    "t,opening,before\n"
    'm,1,1,1,6,6,1,0,Ann,Bea,SET3-S:6/TB7,"{""first_server"": 1, ""serve_chances"": ['
    '0.5, 0.5], ""start"": {""score"": ""6-6"", ""points"": [""0"", ""0""]}}",\n'
    'm,2,1,1,6,6,2,0,Ann,Bea,SET3-S:6/TB7,,"[{""type"": ""server"", ""side"": 1}]"\n'
    "m,3,1,1,6,6,3,0,Ann,Bea,SET3-S:6/TB7,,\n"
    "m,4,2,1,6,6,4,0,Ann,Bea,SET3-S:6/TB7,,\n"
    "m,5,2,1,6,6,5,0,Ann,Bea,SET3-S:6/TB7,,\n"
    "m,6,1,1,6,6,6,0,Ann,Bea,SET3-S:6/TB7,,\n"
    "m,7,1,1,0,0,0,0,Ann,Bea,SET3-S:6/TB7,,\n"
    "m,8,1,1,0,0,15,0,Ann,Bea,SET3-S:6/TB7,,\n"
)


def sheet(column, *cells, points=48):
    """Ann wins every point, and the cells come in turn."""
    rows = (f"Ann,{cells[at % len(cells)]}\n" for at in range(points))
    return f"winner,{column}\n{''.join(rows)}"


def listing(columns, cells):
    return f"match_id,player1,player2,{columns}\nm,Ann Lee,Bea Roe,{cells}\n".encode()


def score_of(found):
    commands = [*found.commands, *filter(None, [found.ending])]
    return given(found.opening.model_dump(), commands).view["score"]


@pytest.mark.parametrize("title", ["Player 1,Player 2", "Player 1,Opponent", "P1,Dealer"])
def test_any_title_may_stand_above_deals(title):
    [found] = findings(f"{title}\n{DEALS}".encode())
    assert found.id == "poker-0405bee0bc998f1a"


@pytest.mark.parametrize(
    "title",
    [
        "Player 1",
        "# Player 1",
        "Server",
        "Rolls,Week 1,,,",
        "red1,red2,white,blue,green",
        "Dice rolls of game no1",
    ],
)
def test_any_title_may_stand_above_rolls(title):
    [found] = findings(f"{title}\n{ROLLS}".encode())
    assert found.id == "dice-9ee74a3b5d76e04d"


def test_rolls_may_be_padded_with_nuls():
    assert findings(ROLLS.encode() * 100 + bytes(2000))[-1].id == "dice-59747c6e23a1ba93"


@pytest.mark.parametrize(
    ("text", "id", "score", "note"),
    [
        ("Player 1,Ann\nPlayer 2,Bea\nwinner\n1\n2\n", "tennis-eb8307c1c4b63747", "0-0", None),
        ("Server:\nwinner\n1\n2\n", "tennis-eb8307c1c4b63747", "0-0", None),
        ("Player 1,Ann,Server,Ann\nwinner\n1\n2\n", "tennis-eb8307c1c4b63747", "0-0", None),
        (
            "winner,server,server\n1,1,1\n2,1,1\n",
            "tennis-eb8307c1c4b63747",
            "0-0",
            "column_repeated",
        ),
        (
            "winner,p1score,p1score\n1,1,1\n2,1,1\n",
            "tennis-eb8307c1c4b63747",
            "0-0",
            "column_repeated",
        ),
        (
            "winner,player1,player1,player2\n1,A,Ann,Bea\n2,A,Ann,Bea\n",
            "tennis-847d32de4f84bfc1",
            "0-0",
            "column_repeated",
        ),
        (
            sheet("event", "ace", "rally", "net"),
            "tennis-c040a05c9fa3cd72",
            "6-0 6-0",
            "taken_as_points",
        ),
        (
            sheet("location", "wide", "T", "body"),
            "tennis-c040a05c9fa3cd72",
            "6-0 6-0",
            "taken_as_points",
        ),
        (sheet("sets", 3), "tennis-c040a05c9fa3cd72", "6-0 6-0", "taken_as_points"),
        (sheet("games_per_set", 6), "tennis-c040a05c9fa3cd72", "6-0 6-0", "taken_as_points"),
        (sheet("score", "6-0 6-0"), "tennis-c040a05c9fa3cd72", "6-0 6-0", "taken_as_points"),
        (sheet("result", "6-0 6-0"), "tennis-c040a05c9fa3cd72", "6-0 6-0", "taken_as_points"),
        (sheet("final_score", "6-0 6-0"), "tennis-c040a05c9fa3cd72", "6-0 6-0", "taken_as_points"),
        (
            sheet("spin", *range(1950, 2045, 2)),
            "tennis-c040a05c9fa3cd72",
            "6-0 6-0",
            "taken_as_points",
        ),
        (
            sheet("status", "walkover", points=8),
            "tennis-c1e730feb91e64e2",
            "2-0",
            "taken_as_points",
        ),
        ("winner,note\nAnn,Ann\nBea,net\nAnn,wide\n", "tennis-4046149e91d0b2bf", "0-0", None),
        (sheet("best_of", 1, points=24), "tennis-ba770c76d5693aa5", "6-0", "cell_ignored"),
        (sheet("best_of", "3 sets (TB10)"), "tennis-c040a05c9fa3cd72", "6-0 6-0", None),
        (sheet("match_winner", "TBD", points=8), "tennis-c1e730feb91e64e2", "2-0", "cell_ignored"),
        (sheet("match_winner", "yes", points=8), "tennis-c1e730feb91e64e2", "2-0", "cell_ignored"),
        (sheet("won_by", "ace", points=8), "tennis-c1e730feb91e64e2", "2-0", None),
        ("winner,won_by\n1,ace\n2,forehand\n1,volley\n", "tennis-8c29fb7c5e457a79", "0-0", None),
        ("winner,won_by\nAnn,ace\nBea,volley\n", "tennis-847d32de4f84bfc1", "0-0", None),
        (
            "point_number,winner,p1_games_won\n1,1,0\n2,1,0\n",
            "tennis-f8605212cb0cc39b",
            "0-0",
            None,
        ),
        (
            "winner,player1,player2\n" + "Ann,Ann,Bea\n" * 4 + "Ann,Bea,Ann\n" * 4,
            "tennis-4b280abf14e24511",
            "2-0",
            "cell_ignored",
        ),
        (
            "winner,player1,player2\n1,Ann Lee,Bea\n" + "1,A. Lee,Bea\n" * 7,
            "tennis-02d13b6fe74b2a67",
            "2-0",
            "cell_ignored",
        ),
        (
            "winner,player1,player2,partner1,partner2\n1,Ann,Bea,Amy,Bo\n" + "1,Ann,Bea,,\n" * 7,
            "tennis-05b4a65d2d94f836",
            "2-0",
            "cell_ignored",
        ),
        ("winner,how\nBea,\nSum,\nSum,\nSum,\nSum,\n", "tennis-4f05eea22b32d7d1", "0-1", None),
        (
            "server,winner\nSum,Sum\nSum,Bea\nSum,Sum\nSum,Sum\nSum,Sum\nBea,Bea\n",
            "tennis-9116bd86690f9ad0",
            "1-0",
            None,
        ),
        ("note,winner\nx,1\ntotal,1\nSum,1\nx,1\n", "tennis-c379850eb50106e8", "1-0", None),
        (EXPORT, "tennis-50e3608e8c3edd09", "7-6(0) 0-0", None),
    ],
)
def test_a_sheet_of_points_gives_its_match(text, id, score, note):
    [found] = findings(text.encode())
    assert (found.id, score_of(found)) == (id, score)
    assert (found.remark and found.remark.code) == note


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("format", "singles"),
        ("best_of", "1"),
        ("winner", "TBD"),
        ("winner", "Lee"),
        ("status,winner", "Walkover,1"),
    ],
)
def test_a_listed_cell_that_does_not_fit_is_ignored_with_a_note(columns, cells):
    [found] = findings(SLAM.encode(), listing(columns, cells))
    assert (found.id, score_of(found)) == ("tennis-0007f0fa9ba935cb", "0-0")
    assert (found.ending, found.remark.code) == (None, "cell_ignored")


def test_the_listed_winner_may_have_been_given_another_name():
    [found] = findings(b"match_id,winner\nm,1\n", listing("winner", "Ann Lee"), players=["A", "B"])
    assert found.id == "tennis-98f6f3bf73b3924c"


def test_an_abandoned_match_keeps_its_points_and_the_note_names_the_way_out():
    [found] = findings(sheet("status", "abandoned", points=8).encode())
    assert (found.id, len(found.commands)) == ("tennis-c1e730feb91e64e2", 8)
    assert "--rows results" in found.remark.note


def test_a_player_called_sum_keeps_points_beside_a_column_of_strokes():
    rows = "Sum,Sum,ace\nSum,Bea,volley\n" + "Sum,Sum,lob\n" * 3 + "Bea,Bea,ace\n"
    [found] = findings(f"server,winner,won_by\n{rows}".encode())
    assert found.id == "tennis-9116bd86690f9ad0"


def test_a_player_called_sum_keeps_a_match():
    text = f"server1,server2,pbp\nAnn,Bea,{LOVE_SET}.{LOVE_SET}\nSum,Bea,{LOVE_SET}.{LOVE_SET}\n"
    assert findings(text.encode())[1].id == "tennis-b6bb33447f664210"


@pytest.mark.parametrize(
    "rows",
    ["winner,rally\nAnn,3\nAnn,4\n", "winner,rally\nAnn,3\nBea,4\n", "point,winner\n1,1\n2,1\n"],
)
def test_a_row_of_sums_is_no_point(rows):
    assert findings(f"{rows}Total,2\n".encode()) == findings(rows.encode())


@pytest.mark.parametrize(
    "text",
    [
        sheet("event", *(f"Cup {n}" for n in "ABCDEFGHIJKLMNOP")),
        sheet("Jahr", *range(2004, 2020)),
        sheet("date,sets", "2024-04-01,3", "2024-04-08,3"),
        sheet("event,score", "Cup,6-4 6-4", "League,6-1 6-2"),
        sheet("loser,event", "Bea,Cup", "Bea,League"),
        "server,who,how\nAnn,Ann,winner\nAnn,Bea,ace\n",
        "point,server,won,set,game\n1,1,2,1,1\n2,1,1,1,1\n",
    ],
)
def test_other_tables_are_not_stored_as_points_or_rolls(text):
    with pytest.raises(Malformed):
        findings(text.encode())
