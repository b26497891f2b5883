"""Sheets of results, imported onto a competition's fixtures."""

import csv
import io
from random import Random

import pytest

from tests.support import needs
from tests.support.club import BOXES, Club
from tests.support.stories import UNDO, VOID, point

pytestmark = pytest.mark.parametrize("new_store", ["redis"], indirect=True)

FOUR = {"draw": ["Ann", "Bea", "Cy", "Di"]}
HEADER = "Date,Winner,Loser,Score\n"
CUP = (
    HEADER
    + "2026-05-03,Di,Bea,7-6(5) 6-2\n2026-05-02,bea,Ann,6-1 6-1\n2026-05-02,Di,Cy,6-4 1-0 ret.\n"
)


def test_rows_land_in_any_order_from_either_view_and_only_once(store):
    cup = Club(store, knockout=FOUR)
    assert cup.load(CUP) == ["imported"] * 3
    final = cup.view["fixtures"][-1]
    assert (final["winner"], final["score"], final["played_on"]) == (
        "Di",
        "6-7(5) 2-6",
        "2026-05-03",
    )
    assert cup.load(CUP, competition="cUP") == ["duplicate"] * 3
    assert len(store.events.streams("fx-")) == 3


def test_a_result_that_was_typed_is_stored_already_and_another_is_reported(store):
    cup = Club(store, knockout=FOUR)
    cup.beats("Bea", "Ann", "6-1 6-1")
    cup.beats("Di", "Cy", "6-0 6-0")
    assert cup.load(CUP) == ["imported", "duplicate", "different"]
    assert cup.report[2]["note"] == (
        "Cy v Di was stored with 0-6 0-6, date none, "
        "and this row makes it 4-6 0-1 retired, date 2026-05-02."
    )
    store.submit(cup.report[2]["params"]["game"], VOID)
    assert cup.load(CUP) == ["duplicate", "duplicate", "imported"]
    assert cup.view["winner"] == "Di"


def test_a_row_that_fits_no_fixture_is_rejected_with_its_cause(store):
    boxes = Club(store, groups=BOXES, game={"format": "best-of-3"})
    boxes.organise("withdraw", player="Gus")
    boxes.send(boxes.fixture("Di", "Ed")["id"], point(1))
    rows = {
        "Ann,Bea,6-4 6-4": "imported",
        "Bea,Ann,6-0 6-0": "fixture_has_a_game",
        "Ann,Di,6-4 6-4": "fits_no_fixture",
        "Ann,Zed,6-4 6-4": "not_entered",
        "Flo,Gus,6-4 6-4": "fixture_is_settled",
        "Ed,Gus,w/o": "duplicate",
        "Di,Ed,6-4 6-4": "different",
    }
    assert boxes.load("Winner,Loser,Score\n" + "\n".join(rows)) == list(rows.values())
    assert boxes.load("Winner,Loser,Score\nCy,Ann,6-4 6-4 6-4") == ["set_cannot_follow"]


def test_two_legs_take_two_rows_by_their_dates_and_a_mended_row_is_not_the_second(store):
    league = Club(store, groups={"A": ["Ann", "Bea"]}, legs=2)
    assert league.load(HEADER + "2026-05-02,Ann,Bea,6-4 6-4") == ["imported"]
    assert league.load(HEADER + "2026-05-02,Ann,Bea,6-4 6-3") == ["different"]
    both = HEADER + "2026-06-06,Ann,Bea,6-4 6-4\n2026-05-02,Ann,Bea,6-4 6-4"
    assert league.load(both) == ["imported", "duplicate"]
    assert [it["played_on"] for it in league.view["fixtures"]] == ["2026-05-02", "2026-06-06"]


@pytest.mark.parametrize(
    ("mended", "outcome"),
    [("2026-05-03,Ann,Bea,6-4 6-4", "duplicate"), (",Ann,Bea,6-4 6-3", "different")],
)
def test_a_mended_row_does_not_become_the_final(store, mended, outcome):
    cup = Club(store, groups={"A": ["Ann", "Bea"]}, knockout={"qualify": 2})
    cup.load(HEADER + "2026-05-02,Ann,Bea,6-4 6-4")
    assert (cup.load(HEADER + mended), cup.view["winner"]) == ([outcome], None)
    assert (cup.load(HEADER + "2026-05-09,Bea,Ann,6-1 6-1"), cup.view["winner"]) == (
        ["imported"],
        "Bea",
    )


def test_a_sheet_that_was_imported_before_the_competition_was_made_says_so(store):
    before = Club(store, "Another", knockout=FOUR)
    before.load(CUP, competition="Cup")
    cup = Club(store, knockout=FOUR)
    cup.load(CUP)
    assert [it["code"] for it in cup.report] == ["stored_off_fixture"] * 3


def test_a_sheet_of_points_is_played_on_its_fixture(store):
    cup = Club(store, knockout=FOUR, game={"format": "game"})
    sheet = "winner\n" + "Bea\n" * 4
    assert cup.load(sheet, players=["Bea", "Ann"], format="game") == ["imported"]
    assert cup.view["fixtures"][0]["winner"] == "Bea"


def rows_of(file, **wanted):
    rows = csv.DictReader(needs.outside_data(f"tennis/{file}").read_text().splitlines())
    return [row for row in rows if wanted.items() <= row.items()]


def shuffled_sheet(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(Random(1).sample(rows, len(rows)))
    return text.getvalue()


def draw_behind(rows, player, rounds):
    """Rebuild the part of a draw that `player` won, from the last of `rounds` back."""
    if not rounds:
        return [player]
    *earlier, last = rounds
    beaten = [r["loser_name"] for r in rows if (r["round"], r["winner_name"]) == (last, player)]
    own, other = draw_behind(rows, player, earlier), draw_behind(rows, *beaten or [None], earlier)
    return Random(f"{player} {last}").choice([own + other, other + own])


@pytest.mark.parametrize(
    ("name", "entrants", "champion"),
    [
        ("Australian Open", 128, "Novak Djokovic"),
        ("Indian Wells Masters", 96, "Carlos Alcaraz"),
        ("Doha", 28, "Daniil Medvedev"),
    ],
)
def test_every_row_of_a_real_tournament_lands_on_its_fixture(store, name, entrants, champion):
    rows = rows_of("atp_results_2023.csv", tourney_name=name)
    rounds = ["R128", "R64", "R32", "R16", "QF", "SF", "F"][-(entrants - 1).bit_length() :]
    cup = Club(store, name, knockout={"draw": draw_behind(rows, champion, rounds)})
    assert (len(cup.view["entrants"]), cup.view["winner"]) == (entrants, None)
    assert cup.load(shuffled_sheet(rows)) == ["imported"] * (entrants - 1)
    played = {
        (it["stage"], it["winner"], *sorted(it["sides"]))
        for it in cup.view["fixtures"]
        if it["game"]
    }
    assert played == {
        (r["round"], r["winner_name"], *sorted([r["winner_name"], r["loser_name"]])) for r in rows
    }
    assert (cup.view["finished"], cup.view["winner"]) == (True, champion)


STAND_INS = {"Jannik Sinner": "Matteo Berrettini", "Cameron Norrie": "Stefanos Tsitsipas"}


@pytest.mark.parametrize(
    "name", ["Masters Cup 2006", *(f"Tour Finals {n}" for n in (2009, 2019, 2021))]
)
def test_the_tour_finals_give_their_tables_and_their_semi_finals(store, name):
    expected = rows_of("atp_finals.expected.csv", competition=name)
    rows = [row for row in rows_of("atp_finals.csv") if row["tourney_id"].startswith(name[-4:])]
    groups = {
        group: sorted({row["player"] for row in expected if row["group"] == group} - {*STAND_INS})
        for group in "12"
    }
    finals = Club(store, name, groups=groups, knockout={"qualify": 2})
    for stand_in, player in STAND_INS.items() if "2021" in name else ():
        finals.organise("replace", player=player, **{"with": stand_in})
    assert finals.load(shuffled_sheet(rows)) == ["imported"] * 15
    found = [
        (
            name,
            group["name"],
            place,
            it["player"],
            it["played"],
            it["wins"],
            *it["sets"],
            *it["games"],
        )
        for group in finals.view["groups"]
        for place, it in enumerate(group["rows"], 1)
    ]
    assert [list(map(str, row)) for row in found] == [list(row.values()) for row in expected]
    knockout = {
        (it["stage"], it["winner"], *sorted(it["sides"])) for it in finals.view["fixtures"][-3:]
    }
    assert knockout == {
        (r["round"], r["winner_name"], *sorted([r["winner_name"], r["loser_name"]]))
        for r in rows
        if r["round"] != "RR"
    }


def test_a_row_whose_result_was_undone_is_different_and_can_be_put_back(store):
    league, sheet = Club(store, groups={"A": ["Ann", "Bea"]}), HEADER + "2026-05-02,Bea,Ann,6-4 6-4"
    league.load(sheet)
    store.submit(league.report[0]["id"], UNDO)
    assert (league.load(sheet), league.load(sheet, update=True)) == (["different"], ["updated"])
    assert league.view["winner"] == "Bea"
