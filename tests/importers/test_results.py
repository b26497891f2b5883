"""Files of results, a match a row."""

import csv

import pytest

from scorelog.domain import tennis
from scorelog.domain.testing import given, project
from scorelog.plugins.records.careers import CAREERS
from scorelog.plugins.records.head_to_head import HEAD_TO_HEAD
from scorelog.plugins.records.ratings import RATINGS
from scorelog.plugins.records.standings import STANDINGS
from scorelog.services.importers.findings import Found
from tests.support import needs
from tests.support.files import findings


def story_of(found):
    return given(tennis.GAME, found.opening.model_dump(), *found.commands)


def read(text, **options):
    """Each row's summary, or its line and the code of its rejection."""
    return [
        story_of(one).view["summary"] if isinstance(one, Found) else (one.line, one.code)
        for one in findings(text.encode(), **options)
    ]


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("Winner;Loser;Score\nAnn;Bea;6/4, 76(5)", "Ann v Bea: 6-4 7-6(5), won by Ann"),
        (
            "Player 1,Player 2,Winner,Result\nAnn,Bea,bea,6-4 1-0 ret.",
            "Ann v Bea: 6-4 1-0 (retired), won by Bea",
        ),
        (
            "player1,player2,score\nAnn & Amy,Bea/Bo,4-6 6-4 8-10",
            "Ann / Amy v Bea / Bo: 4-6 6-4 [8-10], won by Bea / Bo",
        ),
        (
            "winner1_name,winner2_name,loser1_name,loser2_name,score,best_of\nAnn,Amy,Bea,Bo,W/O,3",
            "Ann / Amy v Bea / Bo: 0-0 (walkover), won by Ann / Amy",
        ),
        ("winner,loser,score\nAnn,Bea,8-6", "Ann v Bea: 8-6, won by Ann"),
        ("player1,player2,winner,score\nAnn,Bea,1,15-0\nAnn,Bea,2,15-15", "Ann v Bea: 0-0, 15-15"),
    ],
)
def test_the_forms_of_a_result(text, summary):
    assert read(text) == [summary]


@pytest.mark.parametrize(
    ("scores", "outcomes"),
    [
        (
            ["6-4 6-4", "6-1 6-2"],
            ["Bea v Ann: 6-4 6-4", "Bea v Ann: 6-1 6-2", "Bea v Ann: 6-4 2-1"],
        ),
        (["4-6 4-6", "6-1 6-2"], ["Ann v Bea: 4-6 4-6", (3, "wrong_winner"), "Ann v Bea: 6-4 2-1"]),
        (["6-4 6-4"], [(2, "wrong_winner"), "Ann v Bea: 6-4 2-1"]),
    ],
)
def test_scores_are_read_from_the_winners_view_only_where_the_file_shows_it(scores, outcomes):
    rows = [f"Ann,Bea,Bea,{score}" for score in (*scores, "6-4 2-1 ret.")]
    text = "\n".join(["Player 1,Player 2,Winner,Score", *rows])
    assert [it if isinstance(it, tuple) else it[:18] for it in read(text)] == outcomes
    remark = findings(text.encode())[-1].remark
    assert (remark and remark.code) == ("winners_view" if outcomes[-1][0] == "B" else None)


def test_a_bye_is_no_player():
    text = "winner,loser,score\nAnn,BYE,w/o\nAnn,Bea,w/o"
    assert read(text) == [(2, "players_missing"), "Ann v Bea: 0-0 (walkover), won by Ann"]


def test_a_bad_row_is_rejected_with_its_line_and_the_rest_are_kept():
    rows = ["6-4 6-4", "8-6 6-4", "6-4 6-4 6-4", "4-6 4-6", "6-4", "", "6-1 3-6 6-2", "6-0 6-0"]
    outcomes = read(
        "\n".join(["winner,loser,score", *(f"Ann,Bea,{score}" for score in rows), "Ann,,6-0 6-0"])
    )
    assert [outcome for outcome in outcomes if isinstance(outcome, tuple)] == [
        *((3, "impossible_set_score"), (4, "set_cannot_follow"), (5, "wrong_winner")),
        *((6, "match_undecided"), (7, "match_undecided"), (10, "players_missing")),
    ]
    assert len(outcomes) == 9


@pytest.mark.parametrize(
    ("columns", "cells", "options", "competition"),
    [
        ("Tournament,Date", "Spring Cup,2024-04-01", {}, "Spring Cup 2024"),
        ("Tournament,Date", "Cup 2024,2024-04-01", {}, "Cup 2024"),
        (
            "tourney_id,tourney_name,tourney_date",
            "2024-9900,United Cup,20231229",
            {},
            "United Cup 2024",
        ),
        ("Competition,Date", "League,2024-04-01", {}, "League"),
        ("Competition,Date", "League,2024-04-01", {"competition": "Ours"}, "Ours"),
    ],
)
def test_a_competition_is_named(columns, cells, options, competition):
    [found] = findings(f"{columns},winner,loser,score\n{cells},Ann,Bea,6-0 6-0".encode(), **options)
    assert found.opening.competition == competition


def test_a_result_keeps_its_id_however_its_score_is_written_and_only_a_date_makes_a_repeat():
    def ids(*rows):
        return [one.id for one in findings("\n".join(["date,winner,loser,score", *rows]).encode())]

    assert len({*ids("2024-04-01,Ann,Bea,7-6(5) 6-0", "1 April 2024,Ann,Bea,76 (7-5); 6/0")}) == 1
    twice = ids(",Ann,Bea,6-0 6-0", ",Ann,Bea,6-0 6-0")
    assert (len({*twice}), twice[0]) == (2, *ids(",Ann,Bea,6-0 6-0"))


def test_a_file_under_another_competition_is_other_games_but_not_in_another_case():
    for text in (b"date,winner,loser,score\n2026-07-01,Ida,Jo,6-1 6-1", b"winner\n1"):
        ids = [findings(text, competition=name)[0].id for name in ("Sumer", "Summer", "SUMMER")]
        assert ids[0] != ids[1] == ids[2]


def outside(name):
    return list(csv.DictReader(needs.outside_data(f"tennis/{name}").read_text().splitlines()))


def test_a_real_season_gives_its_ratings_and_careers_in_either_order():
    stories = list(
        map(story_of, findings(needs.outside_data("tennis/atp_results_2023.csv").read_bytes()))
    )
    assert len(stories) == 2_986
    expected = {
        " ".join(row["player"].split()): (float(row["rating"]), int(row["matches"]))
        for row in outside("atp_results_2023.ratings.csv")
    }
    for order in (stories, sorted(stories, key=lambda story: story.standing.date.month < 7)):
        rows = project(RATINGS, *order)["tennis"]
        assert rows == sorted(rows, key=lambda row: -row["rating"])
        assert len(rows) == len(expected)
        for row in rows:
            assert (row["rating"], row["matches"]) == pytest.approx(
                expected[row["player"]], abs=0.01
            )
    careers = project(CAREERS, *stories)
    sinner, djokovic = (careers[name]["tennis"] for name in ("Jannik Sinner", "Novak Djokovic"))
    assert [(c["wins"], c["losses"], c["aces"]) for c in (sinner, djokovic)] == [
        (64, 15, None),
        (56, 7, None),
    ]
    met = {"kind": "tennis", "opponent": "Novak Djokovic", "wins": 2, "losses": 2}
    assert met in project(HEAD_TO_HEAD, *stories)["Jannik Sinner"]


def test_the_tour_finals_tables_come_out_figure_for_figure():
    stories = map(story_of, findings(needs.outside_data("tennis/atp_finals.csv").read_bytes()))
    rows = [
        [
            name,
            group["name"],
            place,
            row["player"],
            row["played"],
            row["wins"],
            *row["sets"],
            *row["games"],
        ]
        for name, competition in project(STANDINGS, *stories).items()
        for group in competition["groups"]
        for place, row in enumerate(group["rows"], 1)
    ]
    assert [list(map(str, row)) for row in rows] == [
        list(row.values()) for row in outside("atp_finals.expected.csv")
    ]
