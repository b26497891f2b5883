"""PokerNow's export and hosts' own sheets, as spreadsheets save them."""

import csv
import io
import re

import pytest

from scorelog.domain.testing import given
from scorelog.plugins.ledger.game import GAME
from scorelog.services.importers.findings import Found
from tests.importers.test_club_sheets import SHEETS
from tests.support.files import findings, saved

NIGHT = (SHEETS / "night.csv").read_text()
SEASON = (SHEETS / "poker_season.csv").read_text()
NETS = [{"Ann": "12.50", "Zoë": "-12.50"}, {"Ann": "-1000.00", "Zoë": "1020.25", "Cy": "-20.25"}]


def nets(data, **options):
    found = findings(data if isinstance(data, bytes) else data.encode(), **options)
    return [
        given(GAME, dict(it.opening), list(it.commands)).view["net"]
        if isinstance(it, Found)
        else (it.line, it.code)
        for it in found
    ]


def with_amounts(text, write, **dialect):
    rows = csv.reader(io.StringIO(text))
    return saved(
        ([write(float(it)) if re.fullmatch(r"-?[\d.]+", it) else it for it in row] for row in rows),
        **dialect,
    )


def in_german(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    ("data", "cents"),
    [
        (NIGHT.encode(), True),
        (with_amounts(NIGHT, in_german, delimiter=";"), True),
        (with_amounts(NIGHT, lambda it: in_german(it / 100), delimiter=";"), None),
        (with_amounts(NIGHT, "{:,.0f}".format), True),
    ],
    ids=["as exported", "decimal commas", "in units", "thousands"],
)
def test_pokernows_export_gives_its_four_people_and_one_id(data, cents):
    assert nets(data, cents=cents) == [
        {"Ann": "42.50", "Bea": "-30.00", "Cy": "-20.00", "Di": "7.50"}
    ]
    [found], [original] = findings(data, cents=cents), findings(NIGHT.encode(), cents=True)
    assert (found.id, str(found.opening.date)) == (original.id, "2026-03-07")


@pytest.mark.parametrize(
    "data",
    [
        SEASON,
        with_amounts(SEASON, lambda it: f"{in_german(it)} €", delimiter=";"),
        with_amounts(SEASON, "{:.6E}".format),
        with_amounts(SEASON, "CHF {:.2f}".format),
        with_amounts(SEASON, "${:,.2f}".format),
        with_amounts(SEASON, lambda it: repr(it + 1e-13 * bool(it))),
        re.sub(r"2026-01-\d\d(?=,[ZC])", "", SEASON),
        SEASON.replace("\n2026-01-23,Ann", "\n,Total,60,60\n\n2026-01-23,Ann"),
        SEASON.replace("Date", "Played on") + ",Grand Total,40,40",
        SEASON.replace("Date", "Week").replace("2026-01-", ""),
        with_amounts(SEASON, "{:.2f} kr".format),
        SEASON.replace("Date,Player,Buy-in,Cash-out", "Datum,Spieler,Einkauf,Auszahlung"),
        "Night,Name,Profit\n16.1.26,Ann,+12.5\n16.1.26,Zoë,(12.50)\n"
        '23.1.26,Ann,"-1,000"\n23.1.26,Zoë,1020.25\n23.1.26,Cy,\N{MINUS SIGN}20.25',
    ],
    ids=[
        "plain",
        "euros",
        "exponents",
        "francs",
        "dollars",
        "noise",
        "one date",
        "totals",
        "played on",
        "weeks",
        "crowns",
        "German",
        "nets",
    ],
)
def test_a_hosts_sheet_gives_a_night_for_each_date(data):
    assert nets(data) == NETS


@pytest.mark.parametrize(
    ("old", "new", "rejected"),
    [
        ("7.50", "7.00", (2, "nets_do_not_add_up")),
        ("7.50", "-7.50", (3, "negative_amount")),
        ("7.50", "7.505", (3, "too_many_decimals")),
        ("7.50", "seven", (3, "not_an_amount")),
        ("7.50", "#REF!", (3, "not_an_amount")),
        ("Ann,40", ",40", (2, "players_missing")),
        ("40,52.50", "€40,$52.50", (2, "currencies_mixed")),
        ("2026-01-16", "soon", (2, "not_a_date")),
    ],
)
def test_a_night_with_a_fault_is_rejected_whole_and_the_others_are_read(old, new, rejected):
    assert nets(SEASON.replace(old, new)) == [rejected, NETS[1]]


def test_an_export_whose_figures_disagree_is_rejected():
    assert nets(NIGHT.replace(",4250", ",4350"), cents=True) == [(7, "wrong_net")]
    [found] = findings(NIGHT.replace("6250,0,4250", "6350,0,4350").encode(), cents=True)
    assert found.reason == "The nets of 2026-03-07 add up to +1.00, and not to 0."


@pytest.mark.parametrize(
    "data", [SEASON.replace(",40,", ",$40,"), SEASON.replace("-in", "-in ($)")]
)
def test_one_sign_anywhere_gives_every_night_its_currency(data):
    assert [it.opening.currency for it in findings(data.encode())] == ["USD", "USD"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (SEASON, "currency_assumed"),
        ("Player,Net\nAnn,1\nBea,-1", "night_has_no_date"),
        (SEASON + "".join(SEASON.splitlines(keepends=True)[1:3]), "rows_added_up"),
    ],
)
def test_what_was_guessed_or_added_up_is_told(data, code):
    assert findings(data.encode())[0].remark.code == code
