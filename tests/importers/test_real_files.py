"""The shapes that public data sets and people's own sheets have."""

import pytest

from scorelog.domain.errors import Malformed
from tests.support.files import SAMPLES, findings, saved
from tests.support.stories import given

SLAM = "match_id,PointNumber,PointWinner,PointServer"


def read(text, matches=None, **options):
    return findings(text.encode(), matches and matches.encode(), **options)


def played(found):
    return given(found.opening.model_dump(), [*found.commands, *filter(None, [found.ending])])


def slam_rows(match_id, winners):
    """Every game is won to love."""
    return "".join(
        f"{match_id},{at + 1},{winner},{at // 4 % 2 + 1}\n" for at, winner in enumerate(winners)
    )


@pytest.mark.parametrize("last", ["GAME,0", "Game,", "0,0"])
def test_a_games_last_point_may_show_game(last):
    rows = "".join(
        f"m,{n},1,1,{shown}\n" for n, shown in enumerate(["15,0", "30,0", "40,0", last], 1)
    )
    played(*read(f"{SLAM},P1Score,P2Score\n{rows}")).then(games=[1, 0], points=["0", "0"])


@pytest.mark.parametrize("shown", [["GAME,0"], ["15,0", "30,0", "40,0", "0,GAME"]])
def test_game_is_shown_only_for_who_has_won_one(shown):
    rows = "".join(f"m,{n},1,1,{cells}\n" for n, cells in enumerate(shown, 1))
    [rejected] = read(f"{SLAM},P1Score,P2Score\n{rows}")
    assert (rejected.code, rejected.line) == ("wrong_points", len(shown) + 1)


@pytest.mark.parametrize(("last", "code"), [(10, None), (11, "wrong_points")])
def test_a_last_row_may_keep_the_tiebreaks_points(last, code):
    rows = "".join(f"m,{n},1,{n // 2 % 2 + 1},{n if n < 10 else last},0\n" for n in range(1, 11))
    [found] = read(f"{SLAM},P1Score,P2Score\n{rows}", format="match-tiebreak")
    assert found.code == code if code else played(found).then(score="[10-0]", winner=1)


def test_second_serves_may_be_flagged_and_the_id_stays():
    flags = "P1FirstSrvIn,P1SecondSrvIn,P1SecondSrvWon"
    [found] = read(f"{SLAM},{flags}\nm4,1,1,1,1,0,0\nm4,2,1,1,0,1,1\n")
    served = played(found).view["stats"]["match"][0]
    assert (served["first_serve_points"], served["second_serve_points"]) == (1, 1)
    assert found.id == "tennis-924a3c159c0d036c"


@pytest.mark.parametrize(
    ("points", "status", "winner", "expected", "remark"),
    [
        ("1", "Retired", "2", {"status": "retired", "winner": 2}, None),
        ("1", "ret.", "bea", {"status": "retired", "winner": 2}, None),
        ("1", "Default", "1", {"status": "defaulted", "winner": 1}, None),
        ("1", "Abandoned", "", {"status": "abandoned"}, None),
        ("", "Walkover", "2", {"status": "walkover", "winner": 2}, None),
        ("1", "Retired", "", {"status": "in_progress"}, "winner_not_listed"),
        ("1", "Complete", "1", {"status": "in_progress"}, "points_stop_early"),
        ("1", "", "", {"status": "in_progress"}, None),
        ("1" * 48, "Complete", "1", {"status": "completed"}, None),
        ("1" * 48, "Retired", "2", {"winner": 2, "format": "SET5-S:6/TB7-F:6/TB10"}, None),
    ],
)
def test_the_file_of_matches_says_how_each_ended(points, status, winner, expected, remark):
    matches = f"match_id,player1,player2,status,winner\nm6,Ann,Bea,{status},{winner}\n"
    [found] = read(f"{SLAM}\nm6,0X,0,0\n{slam_rows('m6', points)}", matches)
    played(found).then(**expected)
    assert (found.remark and found.remark.code) == remark
    assert points != "1" or found.id == "tennis-8af47653c8ec8590"


def test_a_listed_winner_that_the_points_contradict_is_rejected():
    matches = "match_id,player1,player2,status,winner\nm,Ann,Bea,Complete,2\n"
    [rejected] = read(f"{SLAM}\n{slam_rows('m', '1' * 48)}", matches)
    assert rejected.code == "wrong_winner"


def test_a_walkover_that_is_listed_for_a_match_with_points_is_noted():
    matches = "match_id,player1,player2,status,winner\nm,Ann,Bea,Walkover,2\n"
    [found] = read(f"{SLAM}\n{slam_rows('m', '1')}", matches)
    played(found).then(status="in_progress", points=["15", "0"])
    assert (found.remark.code, found.remark.params["given"]) == ("cell_ignored", "Walkover")


TWO_SETS, THREE_SETS = "1" * 48, "1" * 72


@pytest.mark.parametrize(
    ("others", "winner", "remark"),
    [
        ({}, 1, "format_guessed"),
        ({"2019-usopen-1102": THREE_SETS}, None, "format_of_the_draw"),
        ({"2019-usopen-2102": THREE_SETS}, 1, "format_guessed"),
        ({f"2019-usopen-110{n}": TWO_SETS for n in range(2, 6)}, 1, None),
        (
            {f"2019-usopen-110{n}": "1" * (48 + n % 2 * 24) for n in range(2, 8)},
            1,
            "format_guessed",
        ),
    ],
)
def test_two_sets_to_love_are_read_as_the_other_matches_of_the_draw_show(others, winner, remark):
    matches = {"2019-usopen-1101": TWO_SETS} | others
    first, *_ = read(f"{SLAM}\n" + "".join(map(slam_rows, matches, matches.values())))
    played(first).then(winner=winner)
    assert (first.remark and first.remark.code) == remark


@pytest.mark.parametrize(("best_of", "winner"), [("3", 1), ("5", None)])
def test_a_column_may_give_the_length_of_a_match(best_of, winner):
    [in_sheet] = read("winner,Best of\n" + f"1,{best_of}\n" * 48)
    listed = f"match_id,player1,player2,best_of\nm,Ann,Bea,{best_of}\n"
    for found in (in_sheet, *read(f"{SLAM}\n{slam_rows('m', TWO_SETS)}", listed)):
        assert (played(found).view["winner"], found.remark) == (winner, None)


@pytest.mark.parametrize("header", ["point_victor", "PtWinner", "Point Winner"])
def test_the_score_may_stand_before_each_point(header):
    shown = ["0,0,1,1", "15,0,2,2", "15,15,1,1", "30,15,1,1", "40,15,1,1"]
    columns = f"winner,p1_games,p2_games,p1_score,p2_score,serve_no,{header}"
    [found] = read("\n".join([columns, *(f",0,0,{cells}" for cells in shown)]))
    story = played(found).then(games=[1, 0], points=["0", "0"])
    assert story.view["stats"]["match"][0]["second_serve_points"] == 1


def test_a_sheet_cannot_change_between_the_score_before_and_after():
    [rejected] = read("winner,points1,points2\n1,0,0\n1,15,0\n1,40,0\n")
    assert (rejected.line, rejected.params["expected"]) == (4, ("30", "0"))


def test_any_other_header_can_be_named():
    columns = {"winner": "Punkt für", "Server": "aufschlag"}
    [found] = read("Aufschlag;Punkt für;winner\n2;1;x\n2;1;x\n", columns=columns)
    assert found.id == read("server,winner\n2,1\n2,1\n")[0].id


@pytest.mark.parametrize(
    ("columns", "because"),
    [({"winner": "victor"}, 'no column "victor"'), ({"winer": "who"}, 'Did you mean "winner"')],
)
def test_a_mistyped_column_is_named(columns, because):
    with pytest.raises(Malformed, match=because):
        read("who\n1\n", columns=columns)


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser\nAnn,Bea\nAnn,Bea\nBea,Ann\n",
        "#,winner,rally,shot\n1,Ann,4,Lob\n2,Ann,12,Smash\n3,Bea,64,Lob\n",
        "winner,loser,score\nAnn,Bea,15-0\nAnn,Bea,30-0\nBea,Ann,30-15\n",
        "Tournament,Player 1,Player 2,Winner\n" + "Cup,Ann,Bea,1\n" * 2 + "Cup,Ann,Bea,2\n",
        "date,winner\n2024-05-01 10:01,Ann\n2024-05-01 10:02,Ann\n2024-05-01 10:03,Bea\n",
    ],
)
def test_a_sheet_of_points_is_not_taken_for_results(text):
    played(*read(text)).then(players=["Ann", "Bea"], points=["30", "15"])


@pytest.mark.parametrize(
    "text",
    [
        "Date,Player_1,Player_2,Winner,score\n,Ann,Bea,Ann,6-4 6-4\n,Ann,Cy,Cy,1-6 1-0 ret\n",
        "Home,Away,Winner,Score\nAnn,Bea,Home,64 64\nAnn,Cy,Away,1-6 1-0 ret\n",
        "Winner,Loser,Set 1,Set 2,Set 3\nAnn,Bea,6-4,6-4,\nCy,Ann,6-1,0-1,ret\n",
        "Winner,Loser,W1,L1,W2,L2,Comment\nAnn,Bea,6,4,6,4,Completed\nCy,Ann,6,1,0,1,Retired\n",
    ],
)
def test_a_list_of_results_is_not_taken_for_points(text):
    views = [played(found).view for found in read(text)]
    assert [(view["players"][view["winner"] - 1], view["status"]) for view in views] == [
        ("Ann", "completed"),
        ("Cy", "retired"),
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Date,Winner\n2024-04-01,Ann\n2024-07-01,Bea\n2024-10-01,Ann\n", "points_or_results"),
        ("Round,Winner,Loser\n1,Ann,Bea\n2,Ann,Bea\n3,Bea,Ann\n", "points_or_results"),
        *(
            (f"Winner,{header}\nAnn,{one}\nBea,{two}\n", "points_or_results")
            for header, one, two in [
                ("Loser,Ergebnis", "Bea,6-4 6-4", "Ann,6-1 7-5"),
                ("Loser,Score", "Bea,2-0", "Ann,2-1"),
                ("Loser,Score", "Bea,", "Ann,"),
                ("WSets,LSets", "2,0", "2,1"),
                ("Loser,Winner games,Loser games", "Bea,8,3", "Ann,8,6"),
                ("Player 1,Player 2,Games 1,Games 2", "Ann,Bea,6,3", "Ann,Bea,2,6"),
                ("Loser,Venue", "Bea,Court 1", "Ann,Court 2"),
                ("Played", "2024-04-01", "2024-04-08"),
                ("Year", "2023", "2024"),
                ("Blue,Red", "Ann,Cy", "Di,Bea"),
            ]
        ),
        ("Home,Away,Winner\nAnn,Bea,1\nCy,Di,Away\n", "results_without_points"),
        ("Winner,Opponent\nAnn,Bea\nAnn,Cy\nAnn,Di\n", "results_without_points"),
        ("Player 1,Player 2,Winner\nAnn,Bea,1\nCy,Di,2\nAnn,Di,1\n", "results_without_points"),
    ],
)
def test_a_file_that_could_be_either_stores_nothing(text, code):
    with pytest.raises(Malformed) as refusal:
        read(text)
    assert refusal.value.code == code


def test_the_user_can_say_what_a_row_is():
    [found] = read("Round,Winner,Loser\n1,Ann,Bea\n2,Ann,Bea\n3,Bea,Ann\n", rows="points")
    played(found).then(points=["30", "15"])


def test_two_matches_with_no_id_are_not_run_together():
    [rejected] = read("player1,player2,winner\n" + "Ann,Bea,1\n" * 4 + "Cy,Di,1\n" * 4)
    assert (rejected.line, rejected.code) == (6, "players_change")


@pytest.mark.parametrize(
    "cell", ["04-Jun", "Jun-04", "6/4/2026", "2026-06-04", "46177", "06:04:00"]
)
def test_a_score_that_has_become_a_date_is_named_as_such(cell):
    rejected, kept = read(f"Winner,Loser,Score\nAnn,Bea,{cell}\nCy,Di,6-0\n")
    assert (rejected.code, rejected.params, kept.line) == ("score_is_a_date", {"given": cell}, 3)


def test_what_came_from_a_web_page_is_unescaped_and_the_id_stays():
    header, first, _ = SAMPLES["pbp"]
    [found] = findings(saved([[*header, "tny_name"], [*first, "BB&amp;T R&D &copy"]]))
    assert (found.opening.title, found.id) == ("BB&T R&D &copy", "tennis-63b4e719344be0ef")
    [pairs] = read("winner,loser,score\nAnn &amp; Amy,O&#39;Dea / Bo,6-1 6-1\n")
    assert pairs.opening.players == (("Ann", "Amy"), ("O'Dea", "Bo"))
    cups = (read(f"tournament,winner,loser,score\nQ {s} A,Ann,Bo,6-1 6-1") for s in ("&", "&amp;"))
    assert len({found.id for [found] in cups}) == 1


@pytest.mark.parametrize(
    "text",
    [
        "id,die1,die2,die3,die4,die5,note\n1,5.0,5.0,4.0,4.0,5.0,first\n2,5.0,6.0,3.0,4.0,1.0,\n",
        "1,5,5,4,4,5\n2,5,6,3,4,1\n",
        "d5,d4,d3,d2,d1\n5,4,4,5,5\n1,4,3,6,5\nTotal,8,7,11,10\n",
        "1 5 5 4 4 5\n2 5 6 3 4 1\n",
        "1. 5 5 4 4 5 full house\n2. 5 6 3 4 1 nearly 4 in a row\n",
        "Roll 1: 55445\nRoll 2: 56341\n",
        "Ann Lee 5 5 4 4 5\nBea 5 6 3 4 1\n",
        "[5, 5, 4, 4, 5]\n[5, 6, 3, 4, 1]\n",
        ",0,1,2,3,4\n0,5,5,4,4,5\n1,5,6,3,4,1\n",
        "Roll;1;2;3;4;5;Sum\n1;5,0;5,0;4,0;4,0;5,0;23\n2;5,0;6,0;3,0;4,0;1,0;19\n",
        'turn,roll,d1,d2,d3,d4,d5,winner,note\n3,2,5,5,4,4,5,1,"3 of a\nkind"\n1,2,5,6,3,4,1,2,\n',
        "#,date,dice\n1,2024-05-01,5 5 4 4 5\n2,2024-05-01,5 6 3 4 1\n",
    ],
)
def test_what_stands_beside_rolls_is_left_out(text):
    assert [found.id for found in read(text)] == [findings(saved(SAMPLES["rolls"]))[0].id]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "Left: {} Right: {}"),
        ("", "{n}) Ann {} vs Bea {}  # as dealt"),
        ("no,hand,opponent,winner\n", "{n},{},{},1"),
    ],
)
def test_what_stands_beside_deals_is_left_out(header, line):
    deals = enumerate(SAMPLES["deals"], 1)
    lines = (line.format(" ".join(deal[:5]), " ".join(deal[5:]), n=n) for n, deal in deals)
    assert [one.id for one in read(header + "\n".join(lines))] == [
        findings(saved(SAMPLES["deals"]))[0].id
    ]


@pytest.mark.parametrize("bad", ["3,5,5,4,4,", "3,5,5,4,4,7", "3,5,5,x,4,4", "3,5,5,4,4,4.5"])
def test_a_row_number_does_not_stand_in_for_a_missing_die(bad):
    rejected, game = read(f"1,5,5,4,4,5\n2,5,6,3,4,1\n{bad}\n")
    assert (rejected.line, len(game.commands)) == (3, 2)


@pytest.mark.parametrize(
    ("text", "rolls", "rejected"),
    [
        ("id,d1,d2,d3,d4,d5\n1,5,5,4,4,5\n2,1,2,3,4,6\n3,6,6,6,6,7\n", ["55445", "12346"], [4]),
        ("1,5,5,4,4,5\n2,1,2,3,4,6\n3,6,6,6,6,7\n", ["55445", "12346"], [3]),
        ("id,d1,d2,d3,d4,d5\n1,5,5,4,4,5\n2,5,,3,4,1\n", ["55445"], [3]),
        ("1,5,5,4,4,5,a\n2,5,3,4,1\n3,1,1,1,2\n", ["55445"], [2, 3]),
        ("1,5,5,4,4,5\n3,1,2,3,4,6\n2,6,6,6,6,1\n", ["55445", "12346", "66661"], []),
    ],
)
def test_bad_rows_do_not_shift_the_columns_of_a_short_list(text, rolls, rejected):
    *bad, game = read(text)
    assert ([one.line for one in bad], list(game.content[-1])) == (rejected, rolls)


@pytest.mark.parametrize(
    "text",
    [
        "roll,d1,d2,d3,d4\n1,5,5,4,4\n2,1,2,3,4\n",
        "Player,P,W,L,SW,SL\nAnn,3,2,1,4,2\nBo,3,1,2,2,4\n",
    ],
)
def test_other_small_numbers_are_not_taken_for_dice(text):
    with pytest.raises(Malformed, match="no form"):
        read(text)


def test_a_note_lends_no_card_to_a_deal():
    rejected, _ = read("1,AS 2H 3C 4D 5D,KS KH 2C 7D 9D,\n2,5C 8D TH JS,2S 4S 7S 9S QS,as ever\n")
    assert (rejected.line, rejected.code) == (2, "not_ten_cards")
