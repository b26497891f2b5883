"""Every importer, on small files in every form in which people save them."""

import csv
import gzip
import io
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.errors import Malformed, TooLarge
from scorelog.services.base import limits
from scorelog.services.importers.findings import Found
from scorelog.services.importers.text import Text
from tests.support.files import SAMPLES, findings, saved

TABLES = ["pbp", "slam", "sheet"]


def each_cell(change):
    return lambda rows: saved([[change(cell) for cell in row] for row in rows])


def encoded(encoding):
    return lambda rows: saved(rows).decode().encode(encoding)


FORMS = {
    "BOM": encoded("utf-8-sig"),
    "UTF-16": encoded("utf-16"),
    "UTF-16 with no mark": encoded("utf-16-be"),
    "Windows-1252": encoded("cp1252"),
    "CRLF": lambda rows: saved(rows, lineterminator="\r\n"),
    "CR": lambda rows: saved(rows, lineterminator="\r"),
    "no last line end": lambda rows: saved(rows).rstrip(),
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "sep line": lambda rows: b"sep=;\r\n" + saved(rows, delimiter=";"),
    "quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "title": lambda rows: b"Club night, 3 May 2024\n\n" + saved(rows),
    "short title": lambda rows: b"Game 1\n" + saved(rows),
    "empty rows": lambda rows: saved([line for row in rows for line in (row, [], [""] * len(row))]),
    "stray spaces": each_cell(lambda cell: f" {cell}  "),
    "non-breaking spaces": each_cell(lambda cell: cell.replace(" ", "\u00a0") + "\u00a0"),
    "lower case": each_cell(lambda cell: cell.lower() if cell.isupper() else cell),
    "gzip": lambda rows: gzip.compress(saved(rows)),
}
TABLE_FORMS = {
    "upper-case header": lambda rows: saved([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "other order": lambda rows: saved([row[::-1] for row in rows]),
    "extra column": lambda rows: saved(
        [[*row, "a, b\nc" if at else "Notes"] for at, row in enumerate(rows)]
    ),
    "decimal points": each_cell(lambda cell: f"{cell}.0" if cell.isdecimal() else cell),
    "accents as separate marks": each_cell(lambda cell: unicodedata.normalize("NFD", cell)),
    "exponents": each_cell(lambda cell: f"{int(cell):.1E}" if cell.isdecimal() else cell),
    "a row of sums": lambda rows: saved([*rows, ["Total", *["1"] * (len(rows[0]) - 1)]]),
    "joined files": lambda rows: saved([*rows[:2], rows[0], *rows[2:]]),
}


def ids_in(data):
    found = findings(data)
    assert all(isinstance(finding, Found) for finding in found), found
    return [finding.id for finding in found]


@pytest.mark.parametrize(
    ("sample", "form"),
    [
        (sample, form)
        for sample in SAMPLES
        for form in [*FORMS, *(TABLE_FORMS if sample in TABLES else ())]
    ],
)
def test_a_file_saved_another_way_gives_the_same_games(sample, form):
    rows = SAMPLES[sample]
    assert ids_in((FORMS | TABLE_FORMS)[form](rows)) == ids_in(saved(rows)) != []


@pytest.mark.parametrize("sample", ["pbp", "sheet"])
@pytest.mark.parametrize(
    "date",
    [
        "2024-05-23",
        "23.05.2024",
        "23/05/2024",
        "5/23/24",
        "May 23, 2024",
        "23-May-24",
        "2024-05-23 00:00:00",
        "45435",
        "20240523",
    ],
)
def test_a_date_may_be_spelt_another_way(sample, date):
    rows = SAMPLES[sample]
    assert ids_in(each_cell(lambda cell: date if cell == "23 May 24" else cell)(rows)) == ids_in(
        saved(rows)
    )


@pytest.mark.parametrize(
    ("date", "because"), [("03/05/2024", "could be two dates"), ("May 2024", "not a date")]
)
def test_a_date_is_never_guessed(date, because):
    [rejected] = findings(
        each_cell(lambda cell: date if cell == "23 May 24" else cell)(SAMPLES["pbp"][:2])
    )
    assert because in rejected.reason


@pytest.mark.parametrize(
    ("data", "because"),
    [
        (b"", "is empty. The forms known are"),
        (b"name,age\nAnn,3\n", "no form that scorelog knows. The forms known are: tennis"),
        (b"winner,server1,server2\n1,Ann,Bea\n", "pbp form, but has no column pbp"),
        (b"winner,loser\nAnn,Bea\n", "list of results"),
        (b"match_id,server,points1\nm,1,15\n", "sheet of points, but has no column winner"),
        (b"PointNumber,PointServer\n1,1\n", "slam form, but has no column pointwinner"),
        (b"PointNumber,PointWinner\n0X,0\n1,1\n", "slam form, but has no column pointserver"),
        (b"Winner,Score\nAnn,6-4 6-4\nBea,6-1 6-2\n", "results, but has no column loser"),
        (b"1 2 3 4 5 6\n4 5 3 2 1 6\n", "no form that scorelog knows"),
        (b"team,won,lost,drawn,for,against\nA,1,2,3,4,5\nB,2,2,0,4,5\nC,1,1,1,1,1\n", "no form"),
        (b"winner,Winner\n1,2\n", 'two columns named "winner"'),
        (b"PK\x03\x04....", "Save the sheet as CSV"),
        (gzip.compress(b"winner\n1\n", mtime=0)[:-9], "gzip file is damaged"),
        (b"winner\n\x81\x8d\n", "not text in UTF-8, UTF-16 or Windows-1252.*--encoding"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, because):
    with pytest.raises(Malformed, match=because):
        findings(data)


@pytest.mark.parametrize(
    ("names", "saved_as", "option", "read", "assumed"),
    [
        ("JOSÉ’S Zoë", "cp1252", None, "JOSÉ’S Zoë", "Windows-1252"),
        ("Šafářová Ann", "cp1250", None, "Šafáøová Ann", "Windows-1252"),
        ("Šafářová Ann", "cp1250", "windows-1250", "Šafářová Ann", None),
        ("大坂 錦織", "shift_jis", "shift_jis", "大坂 錦織", None),
        ("Åsa Þór", "utf-8", None, "Åsa Þór", None),
        ("Åsa Þór", "utf-8-sig", "windows-1250", "Åsa Þór", None),
        ("李娜 Анна", "utf-16", None, "李娜 Анна", None),
    ],
)
def test_an_encoding_is_named_or_else_said_to_be_assumed(names, saved_as, option, read, assumed):
    data = "\n".join(["winner", *names.split()]).encode(saved_as)
    [found] = findings(data, encoding=option)
    assert [name for [name] in found.opening.players] == read.split()
    assert Text(io.BytesIO(data), option).assumed_encoding == assumed


@for_all(names=st.lists(st.text(st.characters(categories=["Lu", "Ll", "Lo"]), min_size=1)))
def test_utf_8_is_never_taken_for_anything_else(names):
    text = unicodedata.normalize("NFC", "".join(f"{name}\n" for name in ["winner", *names]))
    assert "".join(Text(io.BytesIO(text.encode())).lines()) == text


@pytest.mark.parametrize(
    ("encoding", "because"),
    [("klingon", "not an encoding"), ("hex", "not an encoding"), ("utf-8", "not text in utf-8")],
)
def test_an_encoding_that_does_not_fit_is_refused(encoding, because):
    with pytest.raises(Malformed, match=because):
        findings("winner\nZoë\n".encode("cp1252"), encoding=encoding)


def test_a_packed_file_counts_at_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 1_000)
    with pytest.raises(TooLarge, match="Unpacked"):
        findings(gzip.compress(b"1 2 3 4 5\n" * 200))


@pytest.mark.parametrize(
    ("sample", "bad", "because"),
    [
        ("deals", "1S 2H 3C 4D 5D KS KH 2C 7D 9D", '"1S" is not a card'),
        ("deals", "AS 2H 3C 4D KS KH 2C 7D 9D", "ten cards, not 9"),
        ("deals", "AS AS 3C 4D 5D KS KH 2C 7D 9D", "AS appears twice"),
        ("rolls", "1 2 3 4 7", "not 7"),
        ("rolls", "12347", "not 7"),
        ("rolls", "1 2 3 4 \0", "is not a die"),
        ("rolls", "5-5-4-4-5", "is not a die"),
        ("rolls", "5 5 x x x", '"x" is not a die'),
        ("rolls", "1 2 3 4 5 6", "not 6"),
    ],
)
@pytest.mark.parametrize("line", [1, 2])
def test_a_bad_line_of_a_list_is_rejected_and_the_rest_kept(sample, bad, because, line):
    rows = SAMPLES[sample]
    rejected, game = findings(
        saved([*rows[: line - 1], bad.split(), *rows[line - 1 :]], delimiter=" ")
    )
    assert (rejected.line, because in rejected.reason) == (line, True)
    assert [game.id] == ids_in(saved(rows))


def test_a_long_list_goes_on_in_a_new_game(monkeypatch):
    monkeypatch.setattr(limits, "EVENTS_A_GAME", 3)
    games = findings(b"1 2 3 4 5\n" * 5)
    assert [(game.line, len(game.commands)) for game in games] == [(1, 2), (3, 2), (5, 1)]
    assert len({game.id for game in games}) == 3


@pytest.mark.parametrize("sample", SAMPLES)
@for_all(data=st.data())
def test_a_mangled_file_gives_games_or_clear_refusals(sample, data):
    file = io.BytesIO(saved(SAMPLES[sample]))
    for _ in range(data.draw(st.integers(1, 3))):
        file.seek(data.draw(st.integers(0, len(file.getvalue()))))
        file.write(
            data.draw(
                st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n", b";", b".", b"9" * 30])
            )
        )
    with suppress(Malformed):
        for finding in findings(file.getvalue()):
            assert finding.id if isinstance(finding, Found) else finding.reason.endswith(".")


@pytest.mark.parametrize(
    ("sample", "option"),
    [
        ("pbp", {"players": ["Ann", "Bea"]}),
        ("slam", {"first_server": 2}),
        ("sheet", {"rules": "razz"}),
        ("rolls", {"format": "fast4"}),
    ],
)
def test_an_option_that_a_form_cannot_use_is_refused(sample, option):
    with pytest.raises(Malformed, match=f"option {next(iter(option))} does not apply"):
        findings(saved(SAMPLES[sample]), **option)
