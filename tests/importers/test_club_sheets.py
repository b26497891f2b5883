"""Sheets with made-up names, each in a form that is easily misread."""

import csv
import io
import re
from pathlib import Path

import openpyxl
import pytest

from scorelog.domain.rounds import round_named
from scorelog.domain.testing import project
from scorelog.plugins.records.careers import CAREERS
from scorelog.plugins.records.head_to_head import HEAD_TO_HEAD
from scorelog.plugins.records.ratings import RATINGS
from scorelog.plugins.records.standings import STANDINGS
from scorelog.services.importers.findings import Found
from tests.importers.test_results import read, story_of
from tests.support.files import findings, saved
from tests.support.workbooks import bytes_of

SHEETS = Path(__file__).with_name("sheets")


def in_lower_case(text):
    return text.lower().encode()


def with_semicolons_and_dotted_dates(text):
    dotted = re.sub(r"\b(20\d\d)-?(\d\d)-?(\d\d)\b", r"\3.\2.\1", text)
    return saved(csv.reader(io.StringIO(dotted)), delimiter=";")


@pytest.fixture(params=[str.encode, in_lower_case, with_semicolons_and_dotted_dates])
def sheet(request):
    return lambda name, **options: findings(
        request.param((SHEETS / f"{name}.csv").read_text()), **options
    )


def standings(found):
    tables = project(STANDINGS, *map(story_of, found))
    return {name.title(): table for name, table in tables.items()}


def winners(table):
    return [[match["winner"].title() for match in it["matches"]] for it in table["knockout"]]


def rows(found, *columns):
    [table] = standings(found).values()
    [group] = table["groups"]
    assert not table["knockout"]
    return [(row["player"].title(), *map(row.get, columns)) for row in group["rows"]]


def summaries(found):
    return [
        story_of(it).view["summary"].lower() if isinstance(it, Found) else it.line for it in found
    ]


def test_an_event_that_crosses_new_year_is_one_edition(sheet):
    assert {name: winners(table) for name, table in standings(sheet("new-year")).items()} == {
        "Harbour Open 2024": [["Orla Venn", "Runa Holt"], ["Orla Venn"]],
        "Harbour Open 2025": [["Pia Strand", "Sefa Marr"], ["Sefa Marr"]],
    }


def test_an_edition_that_begins_in_the_year_of_the_last_has_both_its_years():
    days = "2025-01-02", "2025-12-30", "2026-01-02"
    text = "tournament,date,winner,loser,score\n" + "\n".join(f"Open,{d},A,B,6-0 6-0" for d in days)
    names = [found.opening.competition for found in findings(text.encode())]
    assert names == ["Open 2025", "Open 2025/26", "Open 2025/26"]


def test_two_ids_are_two_competitions(sheet):
    assert {name: winners(it)[-1] for name, it in standings(sheet("same-name")).items()} == {
        "W15 Dunmere 2024": ["Tova Brandt"],
        "W15 Dunmere 2024 (2024-X-02)": ["Wyn Asher"],
    }


def test_a_bare_ten_eight_is_a_match_tiebreak_where_the_event_plays_them(sheet):
    first, second, _ = rows(sheet("bare-tiebreak"), "games")
    assert (first, second) == (("Bree Salt", [21, 19]), ("Dina Frey", [20, 19]))


def test_an_unfinished_row_changes_no_other(sheet):
    assert summaries(sheet("unfinished-row")) == [
        "enid v dara: 6-2 6-3, won by enid",
        "gus v fitz: 7-5 6-4, won by gus",
        "dara v fitz: 6-1 6-1, won by dara",
        5,
        "gus v dara: 6-1 3-0 (retired), won by gus",
    ]


def test_later_rows_of_another_length_or_view_reject_no_earlier_one():
    early = "player1,player2,winner,score\nA,B,B,6-1 6-1\nC,D,D,6-2 6-2\n"
    later = "A,C,A,8-1\nA,D,A,8-2\nB,C,C,3-8\n"
    assert (
        read(early + later)[:2]
        == read(early)
        == ["B v A: 6-1 6-1, won by B", "D v C: 6-2 6-2, won by D"]
    )


def test_what_cannot_be_told_is_asked_for():
    text = "date,player1,player2,winner,score\n03/05/2026,A,B,B,6-1 6-1"
    assert read(text) == [(2, "ambiguous_date")]
    assert read(text, dates="month-first") == [(2, "wrong_winner")]
    [found] = findings(text.encode(), dates="month-first", view="winner")
    assert (str(found.opening.date), found.opening.players) == ("2026-03-05", (("B",), ("A",)))


def test_short_names_of_rounds_have_their_order(sheet):
    [ratings] = project(RATINGS, *map(story_of, sheet("round-names")[::-1])).values()
    assert [round(row["rating"]) for row in ratings if row["player"].title() == "Tam"] == [1540]
    assert [*map(round_named, ["1/8", "1/4 final", "1/2"])] == [
        *map(round_named, ["R16", "QF", "SF"])
    ]


def test_the_sixteenth_round_of_a_league_is_no_knockout(sheet):
    assert rows(sheet("league-round-16", competition="League"), "wins", "played")[0] == (
        "Gia",
        2,
        3,
    )


def test_a_forfeit_is_a_walkover(sheet):
    found = sheet("forfeit-status", competition="League")
    assert rows(found, "wins", "games")[0] == ("Lark", 2, [0, 0])
    [ratings] = project(RATINGS, *map(story_of, found)).values()
    assert {row["player"].title() for row in ratings} == {"Moss", "Nia"}


def test_each_status_is_read_or_told_of():
    header = "player1,player2,winner,score,status\n"
    text = "A,B,,0-6 0-6,No show\nA,B,A,6-4 2-1,Forfeit\nA,B,A,6-1 6-1,Disputed"
    found = findings((header + text).encode())
    assert summaries(found)[:2] == [
        "a v b: 0-0 (walkover), won by b",
        "a v b: 6-4 2-1 (defaulted), won by a",
    ]
    assert [it.remark and it.remark.code for it in found] == [None, None, "status_unknown"]


def test_columns_of_games_can_be_named(sheet):
    found = sheet("games-columns", columns={"W1": "Home Games", "L1": "Away Games"})
    assert [story_of(it).view["score"] for it in found] == ["8-5", "3-8"]


def test_pro_sets_with_an_early_tiebreak_name_their_format():
    text = "winner,loser,score\nA,B,8-3\nC,D,8-7"
    assert "--format SET1-S:8/TB7@7" in findings(text.encode())[1].reason
    assert read(text, format="SET1-S:8/TB7@7")[1] == "C v D: 8-7, won by C"


def test_merged_cells_hold_for_each_of_their_rows():
    found = findings((SHEETS / "merged-cells.xlsx").read_bytes())
    assert [(it.opening.competition, str(it.opening.date)) for it in found] == [
        ("Cup", "2026-05-02")
    ] * 3


def test_a_cell_with_an_error_rejects_its_row_if_it_is_read():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "Date", "Winner", "Loser", "Score", "Rank"],
        [None, "#N/A", "A", "B", "6-0 6-0", 1],
        [None, "2026-05-02", "A", "B", "6-0 6-0", "#DIV/0!"],
    ):
        book.active.append(row)
    rejected, found = findings(bytes_of(book))
    assert (rejected.line, rejected.params) == (3, {"column": "date", "given": "#N/A"})
    assert isinstance(found, Found)


def test_names_are_one_in_any_letter_case_and_shown_as_first_spelt():
    text = "competition,winner,loser,score\nWinter League,Ann,Bea,6-0 6-0\n"
    text += "Winter league,ANN,bea,6-1 6-1"
    stories = [*map(story_of, findings(text.encode()))]
    assert list(project(STANDINGS, *stories)) == ["Winter League"]
    assert {name: it["tennis"]["matches"] for name, it in project(CAREERS, *stories).items()} == {
        "Ann": 2,
        "Bea": 2,
    }
    assert project(HEAD_TO_HEAD, *stories)["Ann"] == [
        {"kind": "tennis", "opponent": "Bea", "wins": 2, "losses": 0}
    ]
