"""Small files of every form that the importer knows."""

import csv
import io
from functools import partial

from scorelog.services.base.plugins import INSTALLED
from scorelog.services.importers.forms import findings_in, forms_of, import_request, is_in_a_form
from scorelog.services.importers.text import text_of

LOVE_SET = ";".join(["SSSA", "RRRD"] * 3)
TIEBREAK_SET = "SSSS;" * 12 + "S/RR/SS/RR"
SAMPLES = {
    "pbp": [
        ["pbp_id", "date", "server1", "server2", "winner", "pbp", "score"],
        ["7", "23 May 24", "Zoë Müller", "Bea", "1", f"{LOVE_SET}.{LOVE_SET}", "6-0 6-0"],
        [
            "8",
            "23 May 24",
            "Ann",
            "Bea",
            "1",
            f"{TIEBREAK_SET}.{';'.join(['RRRR', 'SSSS'] * 3)}.",
            "7-6(0) 6-0",
        ],
    ],
    "slam": [
        ["match_id", "PointNumber", "PointWinner", "PointServer", "P1Score", "P2Score", "P1Ace"],
        ["café-1", "0X", "0", "0", "0", "0", "0"],
        ["café-1", "1", "1", "3", "15", "0", "1"],
        ["café-1", "2", "2", "3", "15", "15", "0"],
    ],
    "sheet": [["winner", "date"], *([name, "23 May 24"] for name in ["Zoë Müller", "Bea", "Bea"])],
    "deals": [
        line.split() for line in ["AS 2H 3C 4D 5D KS KH 2C 7D 9D", "TS JS QS KS AS 2C 3C 4C 5C 7C"]
    ],
    "rolls": [list("55445"), list("56341")],
}


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode()


def findings(data, matches=None, **options):
    job = import_request(INSTALLED)(upload="0" * 24, matches=matches and "1" * 24, **options)
    is_known = partial(is_in_a_form, options=job, forms=forms_of(INSTALLED))
    with text_of(io.BytesIO(data), job.encoding, job.sheet, is_known) as text:
        return list(
            findings_in(text, job, forms_of(INSTALLED), lambda _: text_of(io.BytesIO(matches)))
        )
