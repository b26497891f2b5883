import datetime

import openpyxl
import pytest

from scorelog.domain.errors import Malformed, TooLarge
from tests.support.files import SAMPLES, findings, saved
from tests.support.workbooks import bytes_of, ods, xls, xlsx


@pytest.mark.parametrize(
    ("kind", "sample"), [*((xlsx, sample) for sample in SAMPLES), (xls, "slam"), (ods, "slam")]
)
def test_a_workbook_gives_the_same_games_as_its_sheet_does(kind, sample):
    rows = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in SAMPLES[sample]]
    found = findings(kind({"Read me": [["Club night"]], "Data": [[], [], *rows]}))
    clean = findings(saved(SAMPLES[sample]))
    assert [(one.id, one.line - 2) for one in found] == [(one.id, one.line) for one in clean]


def test_a_sheet_can_be_named():
    book = xlsx({"Rolls": SAMPLES["rolls"], "Deals": SAMPLES["deals"]})
    assert [findings(book, sheet=name)[0].opening.kind for name in (None, "deals")] == [
        "dice",
        "poker",
    ]
    with pytest.raises(Malformed, match=r'no sheet "Dice".*Rolls, Deals'):
        findings(book, sheet="Dice")
    with pytest.raises(Malformed, match="not a workbook"):
        findings(saved(SAMPLES["rolls"]), sheet="Rolls")


def test_dates_are_read_and_a_score_that_has_become_one_is_named():
    day, header = datetime.date(2026, 5, 9), ["Date", "Winner", "Loser", "Score"]
    rows = [header, [day, "Ann", "Bea", "6-0"], [day, "Cy", "Di", datetime.date(2026, 6, 4)]]
    kept, rejected = findings(xlsx({"Results": rows}))
    assert (kept.opening.date, rejected.line, rejected.code) == (day, 3, "score_is_a_date")


@pytest.mark.parametrize(
    ("far", "error", "because"),
    [("CV900000", TooLarge, "stray cells"), ("XFD1048576", Malformed, "Cell limit exceeded")],
)
def test_a_workbook_that_would_not_fit_in_memory_is_refused(far, error, because):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[far] = "winner", "stray"
    with pytest.raises(error, match=because):
        findings(bytes_of(book))


@pytest.mark.parametrize("kind", [xlsx, xls])
def test_a_workbook_that_is_cut_off_is_refused(kind):
    with pytest.raises(Malformed, match="cannot be read"):
        findings(kind({"Data": SAMPLES["rolls"]})[:2_000])
